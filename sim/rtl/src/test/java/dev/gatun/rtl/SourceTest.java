package dev.gatun.rtl;

import static dev.gatun.rtl.Tools.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTest {
    @TempDir
    Path folder;

    private static long output(DesignSource source) throws IOException {
        try (Simulator simulator = source.load().newSimulator()) {
            return simulator.signal("y").get();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "plain, YOSYS",
        "plain, SLANG",
        "'a b; shell touch x #\"$[*]', YOSYS",
        "'a b; shell touch x #\"$[*]', SLANG"
    })
    void parametersMacrosAndIncludesArriveWhateverTheFolderIsCalled(String name, DesignSource.FrontEnd frontEnd)
            throws IOException {
        Path headers = Files.createDirectories(folder.resolve(name).resolve("-" + name));
        Files.writeString(headers.resolve("far.vh"), "`define FAR 20\n");
        Files.writeString(headers.resolveSibling("near.vh"), "`define NEAR 300\n");
        Path file = Files.writeString(headers.resolveSibling(name + ".v"), """
                `include "far.vh"
                `include "near.vh"
                module top #(parameter N = 0, parameter TEXT = "") (output [31:0] y);
                  assign y = N + `FAR + `NEAR + `GIVEN + (TEXT == "a; b" ? 50000 : 0);
                endmodule""");
        DesignSource source =
                Tools.source(List.of(file)).frontEnd(frontEnd).top("top").include(headers);
        assertEquals(
                54_319,
                output(source.parameter("N", -1).parameter("TEXT", "a; b").define("GIVEN", "(2000 * 2)")));
        assertRefused(IllegalArgumentException.class, () -> source.top("top; shell"), "not a Verilog identifier");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aSourceMayBeSavedOnWindows(String encoding) throws IOException {
        String text =
                "\ufeff// Größe\r\n`define N \\\r\n 7\r\nmodule top(output [3:0] y);\r\n assign y = `N;\r\nendmodule";
        assertEquals(
                7,
                output(Tools.source(
                        List.of(Files.writeString(folder.resolve("top.v"), text, Charset.forName(encoding))))));
    }

    @Test
    void slangReadsWhatYosysCannot() throws IOException {
        Path file = Files.writeString(folder.resolve("top.sv"), """
                package types;
                  typedef struct packed { logic [2:0] index; logic [7:0] value; } write_t;
                endpackage
                module top import types::*; (input clk, input write_t write, input [2:0] index, output logic [7:0] y, ones);
                  logic [7:0][7:0] words = '{default: 8'd1};
                  always_ff @(posedge clk) words[write.index] <= write.value;
                  always_comb begin
                    ones = 0;
                    foreach (words[k]) if (words[k] inside {1, [100:200]}) ones++;
                  end
                  assign y = words[index];
                endmodule""");
        assertRefused(
                DesignException.class,
                Tools.source(List.of(file)).frontEnd(DesignSource.FrontEnd.YOSYS)::load,
                "top.sv:");
        try (Simulator simulator = Tools.source(List.of(file)).load().newSimulator()) {
            for (int k = 0; k < 8; k++) {
                simulator.signal("write").set(k << 8 | (40 + k));
                simulator.step();
                assertEquals(7 - k, simulator.signal("ones").get());
            }
            for (int k = 0; k < 8; k++) {
                simulator.signal("index").set(k);
                assertEquals(40 + k, simulator.signal("y").get());
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            assign y = a +;                                       | syntax error
            absent instance1(a, y);                               | there is no module absent
            always @(posedge clk) if (a) $finish;                 | Use $display or assert
            assign y = a + 1; assign y = a * clk;                 | also driven from
            always @(posedge clk) $display("%h", $time);          | cannot print the time with %h
            assign y = $anyseq;                                   | cannot be simulated
            wire [99999:0] w = {50000{a}}; assign y = ^(w / ~w);  | the limit for it is
            """)
    void whatCannotBeSimulatedIsRefusedWithItsLine(String line, String problem) throws IOException {
        DesignSource source =
                Tools.source(folder, "module top(input clk, input [1:0] a, output [1:0] y);\n" + line + "\nendmodule");
        assertRefused(DesignException.class, source.frontEnd(DesignSource.FrontEnd.YOSYS)::load, "top.v:2", problem);
    }

    @Test
    void theUserIsToldThatSynthesisIsDefined() throws IOException {
        Design design = Tools.source(
                        folder, "module top(output y);\n`ifdef SYNTHESIS\nassign y = 1;\n`endif\nendmodule")
                .load();
        assertEquals(
                List.of(folder.resolve("top.v") + ":2: Yosys defines SYNTHESIS, which a simulator does not"),
                design.warnings());
    }

    @Test
    void theCacheFollowsTheContentOfAllThatIsRead() throws IOException {
        Path header = Files.writeString(folder.resolve("n.vh"), "`define N 1\n");
        Path words = Files.writeString(folder.resolve("words.hex"), "10 10\n");
        Path store = folder.resolve("store");
        DesignSource source = Tools.source(folder, """
                `include "n.vh"
                module top #(parameter FILE = "") (input a, output [7:0] y);
                  reg [7:0] words [0:1];
                  initial $readmemh(FILE, words);
                  assign y = words[a] + `N + `M;
                endmodule""")
                .top("top")
                .parameter("FILE", words.toString())
                .define("M", "0")
                .cache(store);
        assertEquals(17, output(source));
        Map<Path, Object> files = identities(store);
        assertFalse(files.isEmpty());
        assertEquals(17, output(source));
        assertEquals(files, identities(store), "a hit writes nothing");
        Files.writeString(header, "`define N 2\n");
        assertEquals(18, output(source));
        Files.writeString(words, "20 10\n");
        assertEquals(34, output(source));
        assertEquals(37, output(source.define("M", "3")));
        for (Path file : identities(store).keySet()) Files.writeString(file, "damaged");
        assertEquals(37, output(source));
    }

    private static Map<Path, Object> identities(Path store) throws IOException {
        Map<Path, Object> keys = new HashMap<>();
        try (Stream<Path> files = Files.walk(store)) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".entry")).toList())
                keys.put(file, Files.getAttribute(file, "fileKey"));
        }
        return keys;
    }

    @Test
    void aNetlistMayKeepItsHierarchy() throws Exception {
        Files.writeString(folder.resolve("top.v"), SimulatorTest.COUNTER);
        Tools.run(
                folder,
                "yosys",
                "-p",
                "read_verilog top.v; hierarchy -top top; proc; memory_collect; write_json top.json");
        Path json = folder.resolve("top.json");
        try (Simulator simulator = Design.from(json).noCache().load().newSimulator()) {
            simulator.signal("by").set(3);
            simulator.run(4);
            assertEquals(
                    BigInteger.valueOf(12), simulator.signal("counter.count").getBig());
        }
        assertRefused(DesignException.class, Design.from(json).top("other")::load, "has no module other");
        assertRefused(DesignException.class, Design.from(json).define("A", "")::load, "no parameters and no macros");
        String whole = Files.readString(json);
        for (String broken :
                List.of(whole.substring(0, whole.length() / 2), "", "[1]", "{}", "{\"a\":".repeat(100_000))) {
            Files.writeString(json, broken);
            assertRefused(DesignException.class, Design.from(json)::load, "top.json");
        }
    }
}
