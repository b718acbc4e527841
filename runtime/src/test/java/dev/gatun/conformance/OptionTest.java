package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.FloatMath;
import dev.gatun.Grid;
import dev.gatun.IndexKernel;
import dev.gatun.KernelOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Fast math and unchecked indexing change only what they name, and only for the launches that ask. */
class OptionTest extends HostModelSuite {
    @Test
    void fastMathStaysNearAndDoesNotLeakIntoAPlainLaunch() {
        float[] x = new float[N], out = new float[N], expected = new float[N];
        for (int i = 0; i < N; i++) {
            x[i] = 0.1f + i / 97f;
            expected[i] = formula(x[i]);
        }
        IndexKernel kernel = i -> out[i] = formula(x[i]);
        for (int round = 0; round < 2; round++) {
            Arrays.fill(out, 0);
            device.forEach(N, kernel, KernelOption.FAST_MATH);
            for (int i = 0; i < N; i++) assertEquals(expected[i], out[i], 8 * Math.ulp(expected[i]));
            device.forEach(N, kernel);
            assertArrayEquals(expected, out);
        }
    }

    private static float formula(float x) {
        return (x * x + 0.3f) / (x * 1.7f + 1) + FloatMath.sqrt(x);
    }

    @Test
    void fastMathKeepsTheFunctionsAccurate() {
        float[] x = new float[N], out = new float[4 * N];
        for (int i = 0; i < N; i++) x[i] = 0.1f + i / 7f;
        device.forEach(
                N,
                i -> {
                    out[4 * i] = (float) Math.exp(x[i]);
                    out[4 * i + 1] = (float) Math.log(x[i]);
                    out[4 * i + 2] = (float) Math.sin(x[i]);
                    out[4 * i + 3] = FloatMath.pow(x[i], 9.5f);
                },
                KernelOption.FAST_MATH);
        for (int i = 0; i < out.length; i++) {
            double a = x[i / 4];
            float exact = (float) new double[] {Math.exp(a), Math.log(a), Math.sin(a), Math.pow(a, 9.5)}[i % 4];
            assertEquals(exact, out[i], 3 * Math.ulp(exact));
        }
    }

    @Test
    void everyKindOfLaunchTakesOptions() {
        KernelOption[] both = KernelOption.values();
        int[] order = any.permutation(60), out = new int[60];
        device.forEach(60, i -> out[order[i]] += 1, both);
        device.forEach(10, 6, (x, y) -> out[order[10 * y + x]] += 2, both);
        device.forEach(5, 4, 3, (x, y, z) -> out[order[20 * z + 5 * y + x]] += 4, both);
        device.forEachLong(60, i -> out[order[(int) i]] += 8, both);
        device.launch(Grid.of(3, 20), item -> out[order[item.globalX()]] += 16, both);
        assertEach(out, _ -> 31);
    }

    @Test
    void uncheckedIndexingKeepsOtherFaultsAndDoesNotLeakIntoAPlainLaunch() {
        int[] at = {0, 1}, cells = {1, 1}, out = new int[2];
        IndexKernel kernel = i -> out[i] = 6 / cells[at[i]];
        device.forEach(2, kernel, KernelOption.UNCHECKED_INDEXING);
        assertEach(out, _ -> 6);
        cells[1] = 0;
        assertThrows(ArithmeticException.class, () -> device.forEach(2, kernel, KernelOption.UNCHECKED_INDEXING));
        at[1] = 2;
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> device.forEach(2, kernel));
    }

    @Test
    void aNullOptionIsRefused() {
        assertThrows(NullPointerException.class, () -> device.forEach(1, _ -> {}, KernelOption.FAST_MATH, null));
    }
}
