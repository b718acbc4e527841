package dev.gatun.rtl;

import static dev.gatun.rtl.Tools.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatorTest {
    static final String COUNTER = """
            module inner(input clk, input [7:0] by, output reg [99:0] count = 0);
              wire [99:0] next = count + by;
              always @(posedge clk) count <= next;
            endmodule
            module top(input clk, input signed [7:0] by, output [15:0] low, output [7:0] word);
              wire [99:0] count;
              reg [7:0] words [4:13];
              inner counter(clk, by, count);
              always @(posedge clk) words[count[3:0]] <= by;
              assign low = count ^ count >> 84;
              assign word = words[by[3:0]];
            endmodule
            """;

    @TempDir
    Path folder;

    private Simulator start(String verilog) throws IOException {
        return Tools.source(folder, verilog).load().newSimulator();
    }

    @Test
    void signalsAreFoundByTheirHierarchicalNames() throws IOException {
        try (Simulator simulator = start(COUNTER)) {
            Signal by = simulator.signal("by");
            Signal count = simulator.signal("counter.count");
            by.set(-2);
            simulator.run(3);
            assertEquals(
                    List.of(254L, -2L, 3L, 30L),
                    List.of(by.get(), by.getSigned(), simulator.cycles(), simulator.time()));
            assertEquals(
                    BigInteger.valueOf(4 * 254),
                    simulator.signal("counter.next").getBig());
            count.set(BigInteger.ONE.shiftLeft(99));
            simulator.step();
            assertEquals(0x8000 + 254, simulator.signal("low").get());
            assertRefused(IllegalArgumentException.class, () -> simulator.signal("inner.count"), "counter.count");
            assertRefused(IllegalArgumentException.class, () -> by.set(256), "by");
            assertRefused(IllegalArgumentException.class, () -> by.set(-129), "by");
            assertRefused(IllegalStateException.class, count::get, "getBig");
            assertRefused(
                    IllegalStateException.class,
                    () -> simulator.signal("low").set(0),
                    "neither an input nor a register");
            assertRefused(
                    IllegalStateException.class, () -> simulator.signal("clk").set(1), "as a clock");
        }
    }

    @Test
    void aClosedSimulatorSaysSo() throws IOException {
        Simulator simulator = start(COUNTER);
        Signal low = simulator.signal("low");
        simulator.step();
        simulator.close();
        simulator.close();
        assertRefused(IllegalStateException.class, low::get, "closed");
        assertRefused(IllegalStateException.class, simulator::step, "closed");
    }

    @Test
    void runUntilStopsAtTheCycleOrTheLimit() throws IOException {
        try (Simulator simulator = start(COUNTER)) {
            simulator.signal("by").set(1);
            assertTrue(simulator.runUntil(simulator.signal("low"), 50_000, 1_000_000));
            assertEquals(50_000, simulator.cycles());
            assertFalse(simulator.runUntil(simulator.signal("counter.count"), BigInteger.ONE.shiftLeft(70), 1000));
            assertEquals(51_000, simulator.cycles());
            simulator.run(10);
            assertEquals(51_010, simulator.signal("low").get());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptEndsAnEndlessRunAfterAWholeCycle(boolean virtual) throws Exception {
        try (Simulator simulator = start(COUNTER)) {
            simulator.signal("by").set(1);
            CompletableFuture<Boolean> stillInterrupted = new CompletableFuture<>();
            Thread runner = (virtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(() -> {
                try {
                    simulator.run(Long.MAX_VALUE);
                } catch (CancellationException _) {
                    stillInterrupted.complete(Thread.interrupted());
                }
            });
            Thread.sleep(50);
            runner.interrupt();
            runner.join();
            assertTrue(stillInterrupted.getNow(false));
            assertEquals(
                    BigInteger.valueOf(simulator.cycles()),
                    simulator.signal("counter.count").getBig());
        }
    }

    @Test
    void clocksHavePeriodsAndBothEdges() throws IOException {
        try (Simulator simulator = start("""
                module top(input a, b, output reg [15:0] rises = 0, falls = 0, seen = 0);
                  always @(posedge a) rises <= rises + 1;
                  always @(negedge b) falls <= falls + 1;
                  always @(posedge b) seen <= rises;
                endmodule""")) {
            assertRefused(IllegalStateException.class, simulator::step, "has the clocks a, b");
            assertRefused(IllegalArgumentException.class, () -> simulator.clock("rises"), "rises");
            simulator.clock("a", 10);
            simulator.clock("b", 30);
            simulator.run(9);
            // Both rise at 75, when b still sees the count from before.
            assertEquals(
                    List.of(9L, 3L, 7L),
                    Stream.of("rises", "falls", "seen")
                            .map(name -> simulator.signal(name).get())
                            .toList());
        }
    }

    @Test
    void aMemoryIsLoadedAndDumpedAtItsOwnAddresses() throws IOException {
        try (Simulator simulator = start(COUNTER)) {
            Memory words = simulator.memory("words");
            assertEquals(List.of(8, 10, 4), List.of(words.width(), words.size(), words.firstAddress()));
            words.load(4, new long[] {1, -1});
            words.loadHex(Files.writeString(folder.resolve("in.hex"), "\ufeff// two words\r\n@c A_b /* and */ 0c\r\n"));
            simulator.signal("by").set(12);
            assertEquals(0xab, simulator.signal("word").get());
            long[] expected = {1, 255, 0, 0, 0, 0, 0, 0, 0xab, 12};

            Path bad = folder.resolve("bad.hex");
            assertRefused(IndexOutOfBoundsException.class, () -> words.load(13, new long[] {7, 7}), "no address 14");
            assertRefused(IllegalArgumentException.class, () -> words.load(4, new long[] {7, 256}), "words");
            assertRefused(
                    DesignException.class,
                    () -> words.loadHex(Files.writeString(bad, "07\n100")),
                    "bad.hex:2",
                    "does not fit");
            assertRefused(
                    DesignException.class,
                    () -> words.loadHex(Files.writeString(bad, "@d 07\n07")),
                    "bad.hex:2",
                    "no address 14");
            assertArrayEquals(expected, words.dump());

            words.dumpHex(folder.resolve("out.hex"));
            words.load(4, new long[10]);
            words.loadHex(folder.resolve("out.hex"));
            assertArrayEquals(expected, words.dump());
        }
    }

    @Test
    void aSeedFillsOnlyWhatHasNoInitialValue() throws IOException {
        Design design = Tools.source(folder, COUNTER).load();
        List<List<Long>> dumps = new ArrayList<>();
        for (long seed : new long[] {1, 1, 2}) {
            try (Simulator simulator =
                    design.newSimulator(SimulatorOptions.defaults().withRandomState(seed))) {
                assertEquals(0, simulator.signal("low").get());
                dumps.add(
                        LongStream.of(simulator.memory("words").dump()).boxed().toList());
            }
        }
        assertEquals(dumps.get(0), dumps.get(1));
        assertNotEquals(dumps.get(0), dumps.get(2));
    }

    @Test
    void aVcdConvertsAndKeepsItsChanges() throws Exception {
        try (Simulator simulator = start(COUNTER)) {
            simulator.signal("by").set(5);
            simulator.startVcd(folder.resolve("run.vcd"));
            assertTrue(simulator.runUntil(simulator.signal("low"), 15, 100));
            simulator.step();
            assertEquals(4, simulator.cycles());
            assertRefused(IllegalStateException.class, () -> simulator.restore(simulator.checkpoint()), "Stop the VCD");
        }
        assertEquals(0, Tools.run(folder, "vcd2fst", "run.vcd", "run.fst").status());
        String text = Tools.run(folder, "fst2vcd", "run.fst").output();
        assertTrue(text.contains("$scope module counter $end"), text);
        String code = text.replaceFirst("(?s).*\\$var \\w+ 16 (\\S+) low .*", "$1");
        List<String> changes = new ArrayList<>();
        String time = "";
        for (String line : text.lines().toList()) {
            if (line.startsWith("#")) time = line;
            if (line.startsWith("b") && line.endsWith(" " + code))
                changes.add(time + "=" + Integer.parseInt(line, 1, 17, 2));
        }
        assertEquals(List.of("#0=0", "#5=5", "#15=10", "#25=15", "#35=20"), changes);
    }
}
