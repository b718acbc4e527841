package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RtlIT {
    @TempDir
    Path folder;

    @BeforeEach
    void writeFiles() throws IOException {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .anyMatch(each -> Files.isExecutable(Path.of(each, "yosys"))),
                "needs yosys, which scripts/with-rtl-tools provides");
        Files.writeString(folder.resolve("sum.v"), """
                module sum #(parameter START = 0) (input clk, input [7:0] x, output reg [69:0] total = START, output \\=odd,1 );
                  assign \\=odd,1 = total[0];
                  always @(posedge clk) begin
                    total <= total + x;
                    if (x == 2) $display("two");
                    assert (total != 1000);
                  end
                endmodule
                """);
        Files.writeString(folder.resolve("in.csv"), "\ufeffx\r\n0x2\r\n\r\n 5\r\n");
    }

    private Outcome gatun(String arguments) {
        return Outcome.ofGatun(folder, "cpu", ("rtl " + arguments).split(" ", -1));
    }

    private Outcome withoutYosys(String arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder process = new ProcessBuilder(java, "-jar", System.getProperty("gatun.test.cliJar"), "rtl");
        process.command().addAll(List.of(arguments.split(" ", -1)));
        return Outcome.of(process, folder, Map.of("PATH", folder.toString(), "GATUN_YOSYS", ""));
    }

    @Test
    void aRunPrintsARowForEachCycleAndOneAfterTheRest() throws IOException {
        Outcome outcome = gatun(
                "run sum.v --top sum -G START=0x10 --clock clk --stimulus in.csv --cycles 3 --vcd out.vcd --lanes 2");
        assertEquals(List.of("total,\"'=odd,1\"", "0x12,0x0", "0x17,0x1", "0x26,0x0"), outcome.lines());
        assertEquals("two\n", outcome.err());
        assertTrue(Files.readString(folder.resolve("out.vcd")).contains("#50"));
    }

    @Test
    void anImageRunsWithoutYosysAndSourcesSayHowToGetIt() throws IOException {
        assertEquals(List.of(), gatun("compile sum.v").lines());
        assertEquals(
                "0x7,0x1",
                withoutYosys("run sum.image --clock clk --stimulus in.csv")
                        .lines()
                        .getLast());
        withoutYosys("run sum.v").assertBadInput("sudo apt install yosys");
        byte[] image = Files.readAllBytes(folder.resolve("sum.image"));
        Files.write(folder.resolve("sum.image"), Arrays.copyOf(image, image.length - 1));
        gatun("run sum.image").assertBadInput("sum.image is refused: it is cut short or damaged");
    }

    @Test
    void aFailedAssertionKeepsTheRowsBeforeIt() {
        Outcome outcome = gatun("run sum.v --top sum -G START=3 --clock clk --stimulus in.csv --cycles 1000");
        assertEquals(1, outcome.status(), outcome::toString);
        assertEquals(3, outcome.out().lines().count());
        assertTrue(outcome.err().contains("sum.v:6"), outcome.err());
    }

    @Test
    void badInputIsNamedAndNoInputIsOverwritten() throws IOException {
        gatun("run absent.v").assertBadInput("absent.v: there is no such file");
        gatun("run sum.v --clock tick").assertBadInput("--clock tick");
        gatun("run sum.v --lanes 0").assertBadInput("1 to 256 lanes");
        gatun("compile sum.v -o sum.v").assertBadInput("sum.v is an input");
        Files.writeString(folder.resolve("in.csv"), "x\n1\n256\n");
        gatun("run sum.v --clock clk --stimulus in.csv").assertBadInput("in.csv:3: \"256\" is too wide for x");
    }
}
