package dev.gatun.rtl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Designs that other tools have got wrong. Each is simulated with its operands as inputs, so that Yosys cannot fold them. */
class RegressionTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            input signed [9:0] a, input b, output [12:0] y;                  a >> b;                   350;              1;        fa8
            input [31:0] a, b, output [31:0] y;                              a >> b;                   40e831aa;         fffffff8; 0
            input [31:0] a, input b, output [31:0] y;                        a >> 32'hfffffff8;        40e831aa;         0;        0
            input [2:0] a, input b, output y;                                (a << b) < 3'd1;          4;                1;        1
            input [63:0] a, input b, output [35:0] y;                        a[41:6] / a[63:28];       32fff902684a481a; 0;        1
            input [63:0] a, input [5:0] b, output [3:0] y;                   a << b;                   5;                23;       0
            input signed [31:0] a, b, output [31:0] y;                       a / b;                    80000000;         ffffffff; 80000000
            input signed [63:0] a, b, output [63:0] y;                       a / b;                    8000000000000000; ffffffffffffffff; 8000000000000000
            """)
    void anExpressionHasTheStandardsValue(String ports, String expression, String a, String b, String y)
            throws Exception {
        Design design = Tools.source(folder, "module top(" + ports + "); assign y = " + expression + "; endmodule")
                .load();
        Bench bench = new Bench(Map.of(), List.of(Map.of("a", new BigInteger(a, 16), "b", new BigInteger(b, 16))));
        assertEquals(new BigInteger(y, 16), new BigInteger(bench.trace(design).getFirst(), 2));
        assertIcarusAgrees(design, bench);
    }

    @Test
    void aWritePastTheEndOfAnArrayIsIgnored() throws Exception {
        Design design = Tools.source(folder, """
                module top(input clk, input [2:0] a, input [1:0] b, output [7:0] y);
                  reg [7:0] words [0:3];
                  integer k;
                  initial for (k = 0; k < 4; k = k + 1) words[k] = 0;
                  always @(posedge clk) words[a] <= 8'hff;
                  assign y = words[b];
                endmodule""").load();
        Bench bench = new Bench(
                Map.of("clk", 10),
                List.of(Map.of("a", BigInteger.valueOf(5), "b", BigInteger.ONE), Map.of("a", BigInteger.ONE)));
        assertEquals(List.of("00000000", "11111111"), bench.trace(design));
        assertIcarusAgrees(design, bench);
    }

    @Test
    void aCounterBehindADividerCountsEverySecondEdge() throws Exception {
        Design design = Tools.source(folder, """
                module top(input clk, output reg [3:0] y = 0);
                  reg half = 0;
                  always @(posedge clk) half <= !half;
                  always @(posedge half) y <= y + 1;
                endmodule""").load();
        Bench bench = new Bench(Map.of("clk", 10), Collections.nCopies(10, Map.of()));
        assertEquals("0101", bench.trace(design).getLast());
        assertIcarusAgrees(design, bench);
    }

    private void assertIcarusAgrees(Design design, Bench bench) throws Exception {
        assertEquals(
                Optional.of(bench.trace(design)),
                Icarus.trace(folder, List.of(folder.resolve("top.v")), design, bench, ""));
    }
}
