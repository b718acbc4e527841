package dev.gatun.rtl;

import static dev.gatun.rtl.Tools.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StimulusTest {
    @TempDir
    Path folder;

    private Stimulus read(String text, String encoding) throws IOException {
        Design design = Tools.source(
                        folder, "module top(input [7:0] a, input [71:0] b, output y); assign y = a < b; endmodule")
                .load();
        return Stimulus.read(Files.writeString(folder.resolve("in.csv"), text, Charset.forName(encoding)), design);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,b\n255,2\n0,4722366482869645213695\n",
                "\ufeffa;b\r\n\r\n 0xFF ; 0b10\r\n;\r\n0;0xff_ffff_ffff_ffff_ffff",
                "sep=;\n\"a\";\"b\";\n\"-1\";+2;\n000;-1;\n\n",
                "\n\na\tb\r255\u00a0\t2\r0\t-0x1\r"
            })
    void everyWayToSaveATableGivesTheSameValues(String text) throws IOException {
        for (Stimulus table : List.of(read(text, "UTF-8"), read(text.replace("\ufeff", ""), "UTF-16"))) {
            assertEquals(
                    List.of("a", "b"), table.columns().stream().map(Port::name).toList());
            assertEquals(2, table.rows());
            assertEquals(
                    List.of("ff", "2", "0", "f".repeat(18)),
                    IntStream.range(0, 4)
                            .mapToObj(k -> table.value(k / 2, k % 2).toString(16))
                            .toList());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a,c/1,2        | 1: top has no input "c". It has a, b
            a,y/1,0        | 1: top has no input "y"
            a,a/1,2        | 1: there are two columns for a
            a/1//256       | 4: "256" is too wide for a, which has 8 bits
            a/-129         | 2: "-129" is too wide
            a;b/1;1,5      | 2: "1,5" is no value for b
            a,b/1,1.2E+21  | 2: "1.2E+21" is no value for b
            a,b/1          | 2: there is no value for b
            a,b/1,2,3      | 2: "3" is in column 3, which has no name
            /              | 1: there is no header
            """)
    void aMistakeIsRefusedWithItsRow(String lines, String problem) {
        assertRefused(DesignException.class, () -> read(lines.replace('/', '\n'), "UTF-8"), "in.csv:" + problem);
    }
}
