package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Grid;
import dev.gatun.IndexKernel;
import dev.gatun.KernelCompileException;
import dev.gatun.Unroll;
import dev.gatun.compile.Inspector;
import dev.gatun.compile.KernelReport;
import dev.gatun.compile.Target;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Loops that are written out on request. */
class UnrollTest extends DeviceSuite {
    @Test
    void nestsKeepTheirArraysInRegisters() {
        float[] in = any.floats(N + 16);
        float[] out = new float[N];
        IndexKernel kernel = i -> {
            float[][] sums = new float[16][16];
            Unroll.times(16, row -> Unroll.times(row + 1, column -> sums[row][column] = in[i + row] - in[i + column]));
            Unroll.times(16, row -> Unroll.times(16, column -> sums[0][0] = Math.max(sums[0][0], sums[row][column])));
            Unroll.times(-1, _ -> sums[0][0] = 0);
            out[i] = sums[0][0];
        };
        same(kernel);
        KernelReport report = Inspector.inspect(device, Target.CUDA, () -> device.forEach(N, kernel))
                .getFirst();
        assertEquals(
                List.of(),
                report.accesses().stream()
                        .filter(access -> access.array().contains("local"))
                        .toList());
    }

    @Test
    void aFaultEndsTheItemInItsCopy() {
        int[] out = new int[3 * N];
        faults(N, i -> Unroll.times(3, k -> out[3 * i + k] = 100 / (i + k - 7)));
    }

    @Test
    void countsMustBeConstantsAndSharedArraysStayOutside() {
        int[] out = new int[N];
        String count = assertThrows(
                        KernelCompileException.class, () -> device.forEach(N, i -> Unroll.times(i, k -> out[i] += k)))
                .getMessage();
        assertTrue(count.contains("UnrollTest.java:") && count.contains("unless its count is a constant"), count);
        String shared = assertThrows(
                        KernelCompileException.class,
                        () -> device.launch(
                                Grid.of(1, 1), item -> Unroll.times(2, k -> out[k] = item.sharedInts(1)[0])))
                .getMessage();
        assertTrue(shared.contains("make a shared array in a loop"), shared);
    }

    /** A GPU has 64 registers for each of 1,024 items. */
    @Test
    void theLargestGroupMayHaveMoreValuesThanRegisters() {
        int size = device.maxGroupSize();
        long[] in = any.longs(size + 60);
        long[] out = new long[size];
        device.launch(Grid.of(1, size), item -> {
            long[] held = new long[60];
            Unroll.times(60, k -> held[k] = in[item.localX() + k]);
            Unroll.times(60, k -> out[item.localX()] = 31 * out[item.localX()] + held[59 - k]);
        });
        for (int i = 0; i < size; i++) {
            long expected = 0;
            for (int k = 59; k >= 0; k--) expected = 31 * expected + in[i + k];
            assertEquals(expected, out[i]);
        }
    }
}
