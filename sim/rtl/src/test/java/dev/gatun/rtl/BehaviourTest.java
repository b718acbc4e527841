package dev.gatun.rtl;

import static dev.gatun.rtl.Tools.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is neither plain logic nor a register on one clock. */
class BehaviourTest {
    private final StringBuilder printed = new StringBuilder();

    @TempDir
    Path folder;

    private Simulator start(String verilog) throws IOException {
        return Tools.source(folder, verilog)
                .load()
                .newSimulator(SimulatorOptions.defaults().withPrinter(printed::append));
    }

    /** Each move is an input, a value, and what y must then be. */
    private static void assertMoves(Simulator simulator, String... moves) {
        for (String move : moves) {
            String[] parts = move.split("\\W+", -1);
            simulator.signal(parts[0]).set(Long.parseLong(parts[1]));
            assertEquals(Long.parseLong(parts[2]), simulator.signal("y").get(), move);
        }
    }

    @Test
    void aLatchFollowsAndHolds() throws IOException {
        try (Simulator simulator = start(
                "module top(input en, clear, input [3:0] d, output reg [3:0] y); always @* if (clear) y = 9; else if (en) y = d; endmodule")) {
            assertMoves(simulator, "d=3: 0", "en=1: 3", "d=4: 4", "en=0: 4", "d=5: 4", "clear=1: 9", "clear=0: 9");
        }
    }

    @Test
    void asynchronousSetsResetsAndLoadsAreLevels() throws IOException {
        try (Simulator simulator = start("""
                module top(input clk, set, clear, load, input [1:0] d, output [2:0] y);
                  reg flag;
                  reg [1:0] word;
                  always @(posedge clk, posedge set, posedge clear) if (clear) flag <= 0; else if (set) flag <= 1; else flag <= d[0];
                  always @(posedge clk, posedge load) if (load) word <= d; else word <= word + 1;
                  assign y = {flag, word};
                endmodule""")) {
            assertMoves(
                    simulator,
                    "set=1: 4",
                    "clk=1: 5",
                    "clear=1: 1",
                    "set=0: 1",
                    "clear=0: 1",
                    "d=3: 1",
                    "load=1: 3",
                    "clk=0: 3",
                    "clk=1: 7");
        }
    }

    @Test
    void aLoopOfGatesHoldsItsState() throws IOException {
        try (Simulator simulator =
                start("module top(input s, r, output y); wire n = !(s | y); assign y = !(r | n); endmodule")) {
            assertMoves(simulator, "s=1: 1", "s=0: 1", "r=1: 0", "r=0: 0", "s=1: 1");
        }
    }

    @Test
    void aCarryChainThroughOneWordIsNoLoop() throws IOException {
        try (Simulator simulator = start("""
                module top(input [39:0] a, b, output [40:0] y);
                  wire [40:0] carry = {a & b | (a ^ b) & carry[39:0], 1'b0};
                  assign y = a ^ b ^ carry;
                endmodule""")) {
            assertMoves(simulator, "a=1099511627775: 1099511627775", "b=1: 1099511627776", "a=41: 42");
        }
    }

    @Test
    void aLoopThatNeverSettlesIsNamedAndCanBeLeft() throws IOException {
        try (Simulator simulator =
                start("module top(input en, output y);\n  wire ring = en & !ring;\n  assign y = ring;\nendmodule")) {
            simulator.signal("en").set(1);
            SimulationException thrown =
                    assertRefused(SimulationException.class, simulator::settle, "does not settle", "top.v:2");
            assertEquals(SimulationException.Kind.OSCILLATION, thrown.kind());
            assertMoves(simulator, "en=0: 0");
        }
    }

    @Test
    void aTriStateBusHasTheValueOfWhoeverDrivesIt() throws IOException {
        try (Simulator simulator = start("""
                module top(input first, second, output [3:0] y);
                  assign y = first ? 4'd5 : 4'bz;
                  assign y = second ? 4'd10 : 4'bz;
                endmodule""")) {
            assertMoves(simulator, "first=1: 5", "first=0: 0", "second=1: 10");
        }
    }

    @Test
    void displayPrintsWhatIcarusDoes() throws Exception {
        String design = """
                module top(input clk);
                  reg signed [7:0] n = -3;
                  wire [79:0] wide = {10{n}};
                  always @(posedge clk) begin
                    n <= n + 1;
                    $display("%d|%0d|%h|%b|%o|%0d|%5d|%s|%c|%%", n, n, wide, n[2:0], n, wide, n[3:0], "ok", 8'd70 + n);
                    $display($time, " %% %s %d %4d %0t", "/* a, b", $time, /* or */ $time, $time, {n, n}, $time);
                    if (n[0]) $write("odd at %0d, ", $time);
                  end
                endmodule
                """;
        try (Simulator simulator = start(design)) {
            simulator.run(3);
            simulator.step();
            simulator.step();
        }
        Files.writeString(
                folder.resolve("bench.v"),
                "module bench; reg clk = 0; top top(clk); initial repeat (10) #5 clk = !clk; endmodule");
        assertEquals(0, Tools.run(folder, "iverilog", "top.v", "bench.v").status());
        assertEquals(Tools.run(folder, "vvp", "a.out").output(), printed.toString());
    }

    @Test
    void aFailedAssertionEndsTheRunWithItsCycle() throws IOException {
        try (Simulator simulator = start("""
                module top(input clk, output reg [7:0] y = 0);
                  always @(posedge clk) begin
                    y <= y + 1;
                    assert (y != 41);
                  end
                endmodule""")) {
            SimulationException thrown =
                    assertRefused(SimulationException.class, () -> simulator.run(100), "top.v:4", "fails at time 415");
            assertEquals(SimulationException.Kind.ASSERTION, thrown.kind());
            assertEquals(42, simulator.cycles());
            simulator.run(8);
            assertEquals(50, simulator.signal("y").get());
        }
    }
}
