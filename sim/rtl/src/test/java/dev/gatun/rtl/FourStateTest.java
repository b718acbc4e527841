package dev.gatun.rtl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.rtl.yosys.LastAssignments;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FourStateTest {
    /** Other netlists of the same design, with gates, with trees of multiplexers, and with clocked reads. */
    private static final List<String> SCRIPTS = List.of(
            "simplemap t:$and t:$or t:$xor t:$not t:$mux t:$dff t:$adff",
            "pmuxtree; opt_clean",
            "memory_dff; opt_clean");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    static LongStream seeds() {
        long first = Long.getLong("gatun.test.seed", 0);
        return LongStream.range(first, first + Integer.getInteger("gatun.test.designs", Tools.FULL ? 500 : 10));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aRandomDesignHasIcarussTraceInAllFourStates(long seed) throws Exception {
        String verilog = RandomVerilog.withUnknowns(seed);
        Design design = Tools.source(folder, verilog).fourState().load();
        Map<String, Integer> clocks = new LinkedHashMap<>(Map.of("clk", 10));
        if (seed % 3 == 0) clocks.put("other_clk", 4 + (int) (seed % 23));
        Bench bench = Bench.random(design, clocks, 100, seed);
        bench.rows().forEach(row -> row.remove("other_clk"));
        // The reset comes late, so that there is an x to see.
        bench.rows().subList(0, 5).forEach(row -> row.put("rst", BigInteger.ZERO));
        List<String> expected = Icarus.trace(folder, List.of(folder.resolve("top.v")), design, bench, "")
                .orElseThrow();
        assertSameTrace(design, expected, bench.trace(design));
        assertTrue(Stream.of("0", "1", "x").allMatch(String.join("", expected)::contains));

        Files.writeString(folder.resolve("mended.v"), LastAssignments.mend(verilog));
        String script = "read_verilog -sv mended.v; proc -noopt; opt_clean; "
                + SCRIPTS.get((int) (seed % SCRIPTS.size())) + "; memory_collect; write_json top.json";
        assertEquals(0, Tools.run(folder, "yosys", "-q", "-p", script).status());
        assertSameTrace(
                design,
                expected,
                bench.trace(Design.from(folder.resolve("top.json"))
                        .noCache()
                        .fourState()
                        .load()));
    }

    /** These scripts bring in registers with enables and resets of their own, and gates. */
    @ParameterizedTest
    @CsvSource({"1, opt -keepdc", "2, opt -keepdc; simplemap", "5, memory_dff; opt_dff -keepdc"})
    void aDesignWithoutUnknownsHasTheSameTraceAsWithTwoStates(long seed, String passes) throws Exception {
        Files.writeString(folder.resolve("top.v"), LastAssignments.mend(RandomVerilog.of(seed)));
        assertEquals(
                0,
                Tools.run(
                                folder,
                                "yosys",
                                "-q",
                                "-p",
                                "read_verilog -sv top.v; proc; " + passes + "; memory_collect; write_json top.json")
                        .status());
        DesignSource source = Design.from(folder.resolve("top.json")).noCache();
        Design design = source.load();
        Bench bench = Bench.random(design, Map.of("clk", 10), 100, seed);
        assertSameTrace(
                design, bench.trace(design), bench.trace(source.fourState().load()));
    }

    private void assertSameTrace(Design design, List<String> expected, List<String> actual) {
        assertEquals(expected.size(), actual.size());
        for (int cycle = 0; cycle < expected.size(); cycle++) {
            String[] theirs = expected.get(cycle).split(" ", -1);
            String[] ours = actual.get(cycle).split(" ", -1);
            for (int k = 0; k < ours.length; k++)
                assertEquals(
                        theirs[k],
                        ours[k],
                        Bench.outputs(design).get(k).name() + " in cycle " + cycle + " of " + folder);
        }
    }

    @Test
    void aMissingResetShowsInTheApiTheVcdAndThePrints() throws IOException {
        Design design = load("""
                module top(input clk, input rst, output reg [7:0] good, output reg [7:0] bad, output [11:0] both);
                  assign both = {good[3:0], 2'bz1, bad[5:0]};
                  always @(posedge clk) begin
                    good <= rst ? 0 : good + 1;
                    bad <= bad + 1;
                    if (good == 1) $display("%d|%h|%b|%0d|%o", bad, both, both, both, both);
                  end
                endmodule
                """);
        StringBuilder printed = new StringBuilder();
        try (Simulator simulator =
                design.newSimulator(SimulatorOptions.defaults().withPrinter(printed::append))) {
            simulator.startVcd(folder.resolve("top.vcd"));
            assertFalse(simulator.signal("good").isKnown());
            simulator.signal("rst").set(1);
            simulator.step();
            simulator.signal("rst").set(0);
            simulator.run(2);
            assertEquals(2, simulator.signal("good").get());
            assertEquals("0010z1xxxxxx", simulator.signal("both").getBits());
            Tools.assertRefused(IllegalStateException.class, simulator.signal("bad")::get, "bad is xxxxxxxx");
            simulator.stopVcd();

            assertFalse(simulator.runUntil(simulator.signal("bad"), 0, 10));
            Checkpoint checkpoint = simulator.checkpoint();
            simulator.signal("bad").set(250);
            assertTrue(simulator.runUntil(simulator.signal("bad"), 0, 10));
            simulator.restore(checkpoint);
            assertEquals("xxxxxxxx", simulator.signal("bad").getBits());
        }
        assertEquals("  x|1Xx|0001z1xxxxxx|X|0Zxx\n", printed.toString());
        assertTrue(Files.readString(folder.resolve("top.vcd")).contains("b0010z1xxxxxx "));
        Tools.assertRefused(DesignException.class, design::newBatch, "four states");
        Tools.assertRefused(
                IllegalArgumentException.class,
                () -> design.newSimulator(SimulatorOptions.defaults().withRandomState(1)),
                "random");
    }

    @Test
    void anUnknownConditionKeepsWhatBothArmsAgreeOn() throws IOException {
        try (Simulator simulator = load("""
                module top(input clk, input c, output reg [3:0] r, output reg [1:0] held);
                  always @(posedge clk) if (c) r <= 4'b1100; else r <= 4'b1010;
                  always @* if (c) held = 2;
                endmodule
                """).newSimulator()) {
            simulator.signal("c").set(1);
            assertEquals(2, simulator.signal("held").get());
            simulator.signal("c").setBits("z");
            simulator.step();
            assertEquals("1xx0", simulator.signal("r").getBits());
            assertEquals("xx", simulator.signal("held").getBits());
        }
    }

    @Test
    void aLatchOfGatesIsXUntilItIsSet() throws IOException {
        try (Simulator simulator =
                load("module top(input s, input r, output q, output n); assign q = !(r || n), n = !(s || q); endmodule")
                        .newSimulator()) {
            StringBuilder seen = new StringBuilder(simulator.signal("q").getBits());
            for (String input : List.of("s", "s", "r", "r")) {
                simulator.signal(input).set(1 - simulator.signal(input).get());
                seen.append(simulator.signal("q").getBits());
            }
            assertEquals("x1100", seen.toString());
        }
    }

    @Test
    void driversOfABusYieldOrClashAndAnUndrivenWireFloats() throws IOException {
        try (Simulator simulator = load("""
                module top(input a, input b, inout [1:0] bus, output [1:0] seen, output open);
                  assign bus = a ? 2'b11 : 2'bz, bus = b ? 2'b10 : 2'bz, seen = bus;
                endmodule
                """).newSimulator()) {
            List<String> seen = new ArrayList<>(List.of(
                    simulator.signal("open").getBits(), simulator.signal("seen").getBits()));
            for (String change : List.of("a=1", "b=1", "a=0", "bus=z1", "b=0", "b=x")) {
                simulator.signal(change.split("=", 2)[0]).setBits(change.split("=", 2)[1]);
                seen.add(simulator.signal("seen").getBits());
            }
            assertEquals(List.of("z", "zz", "11", "1x", "10", "1x", "z1", "xx"), seen);
        }
    }

    @Test
    void aResetThatLeavesXActsAtOnceAndAnAssertionFailsOnX() throws IOException {
        try (Simulator simulator = load("""
                module top(input clk, input check, output reg [1:0] r);
                  reg rst, never;
                  always @(posedge clk) begin rst <= 1; never <= !never; if (check) assert (never || !never); end
                  always @(posedge clk or posedge rst) if (rst) r <= 2; else r <= r + 1;
                endmodule
                """).newSimulator()) {
            simulator.step();
            assertEquals(2, simulator.signal("r").get());
            simulator.signal("check").set(1);
            Tools.assertRefused(SimulationException.class, simulator::step, "top.v:3");
        }
    }

    @Test
    void memoriesTablesAndImagesKeepAllFour() throws IOException {
        DesignSource source = Tools.source(folder, """
                module top(input clk, input [2:0] at, input [7:0] in, output [7:0] out);
                  reg [7:0] words [0:5];
                  assign out = words[at];
                  always @(posedge clk) if (in !== 0) words[at] <= in;
                endmodule
                """);
        Path table =
                Files.writeString(folder.resolve("in.csv"), "at,in\n0,0\n0,0x5Z\n1,z\nx,7\n0,0\n7,0\n2,0b1x\n3,0\n4,0");
        Design twoStates = source.load();
        Tools.assertRefused(DesignException.class, () -> Stimulus.read(table, twoStates), "in.csv:3", "four states");
        source.fourState().load().save(folder.resolve("top.image"));
        Design design = Design.from(folder.resolve("top.image")).noCache().load();
        assertEquals(List.of("words"), design.memories());
        try (Simulator simulator = design.newSimulator()) {
            Memory words = simulator.memory("words");
            words.loadHex(Files.writeString(folder.resolve("in.hex"), "@3 ax"));
            words.set(4, 9);
            Stimulus stimulus = Stimulus.read(table, design);
            List<String> seen = new ArrayList<>();
            for (int row = 0; row < stimulus.rows(); row++) {
                stimulus.apply(row, simulator);
                simulator.step();
                seen.add(simulator.signal("out").getBits());
            }
            assertEquals(
                    "xxxxxxxx 0101zzzz zzzzzzzz xxxxxxxx 0101zzzz xxxxxxxx 0000001x 1010xxxx 00001001",
                    String.join(" ", seen));
            words.setBits(5, "z0");
            assertEquals("zzzzzzz0", words.getBits(5));
            words.dumpHex(folder.resolve("out.hex"));
            assertEquals(List.of("5z", "zz", "0X", "ax", "09", "zZ"), Files.readAllLines(folder.resolve("out.hex")));
        }
    }

    private Design load(String verilog) throws IOException {
        return Tools.source(folder, verilog).fourState().load();
    }
}
