package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.gatun.IntArray;
import dev.gatun.KernelCompileException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/**
 * Faults that other compilers of kernels have shipped, each with its right value written out. {@link HugeRangeTest} has
 * the array over 2 GB.
 */
class RegressionTest extends DeviceSuite {
    @Test
    void shiftsMaskTheirCountsAndProductsWrap() {
        int[] in = {33, 46341, Integer.MIN_VALUE}, out = new int[6];
        int n = in[0], root = in[1], min = in[2];
        device.forEach(1, i -> {
            out[0] = 1 << in[i];
            out[1] = (in[i + 1] * in[i + 1]) >> 20;
            out[2] = in[i + 2] >> 1;
            out[3] = 1 << n;
            out[4] = (root * root) >> 20;
            out[5] = min >> 1;
        });
        assertArrayEquals(new int[] {2, -2048, -1073741824, 2, -2048, -1073741824}, out);
    }

    @Test
    void infinitySaturatesAndNaNSurvivesMinAndClamp() {
        float[] in = {Float.POSITIVE_INFINITY, Float.NaN}, out = new float[3];
        int[] cast = new int[1];
        device.forEach(1, i -> {
            cast[i] = (int) in[i];
            out[0] = Math.min(in[i + 1], 1f);
            out[1] = Math.clamp(in[i + 1], 0f, 1f);
            out[2] = Math.max(0f, Math.min(1f, in[i + 1]));
        });
        assertArrayEquals(new int[] {Integer.MAX_VALUE}, cast);
        assertArrayEquals(new float[] {Float.NaN, Float.NaN, Float.NaN}, out);
    }

    @Test
    void aZeroDivisorAndAReadPastTheEndThrow() {
        int[] zero = {0}, out = {5};
        assertThrowsExactly(ArithmeticException.class, () -> device.forEach(1, i -> out[i] = 7 / zero[i]));
        assertThrowsExactly(ArrayIndexOutOfBoundsException.class, () -> device.forEach(1, i -> out[i] = zero[i + 1]));
        assertArrayEquals(new int[] {5}, out);
    }

    @Test
    void eachArmOfAnIfHasItsOwnLoop() {
        int[] n = {0, 3, -2};
        float[] out = new float[3];
        device.forEach(3, i -> {
            float r = 1;
            if (n[i] >= 0) for (int j = 0; j < n[i]; j++) r *= 2;
            else for (int j = 0; j < -n[i]; j++) r /= 2;
            out[i] = r;
        });
        assertArrayEquals(new float[] {1, 8, 0.25f}, out);
    }

    private static float signedSquare(float x) {
        float sign = x < 0 ? -1 : 1;
        if (x < 0) return sign * x * x;
        return sign + x;
    }

    @Test
    void aMethodPicksASignAndReturnsEarlyOnTheSameTest() {
        float[] x = {-3, 0, 2};
        device.forEach(3, i -> x[i] = signedSquare(x[i]));
        assertArrayEquals(new float[] {-9, 1, 3}, x);
    }

    @Test
    void aMaskedByteGoesNegativeBeforeItIsWidened() {
        byte[] b = {0};
        float[] f = new float[1];
        long[] l = new long[1];
        device.forEach(1, i -> {
            f[i] = (float) (((b[i] & 0xff) >> 4) - 8);
            l[i] = (long) ((b[i] & 0xff) - 128);
        });
        assertArrayEquals(new float[] {-8}, f);
        assertArrayEquals(new long[] {-128}, l);
    }

    @Test
    void loadsKeepTheirOldValuesAcrossShuffledStores() {
        int[] a = {1, 2, 3, 4, 5, 6};
        device.forEach(2, i -> {
            int p = a[3 * i], q = a[3 * i + 1], r = a[3 * i + 2];
            a[3 * i + 1] = p * 10;
            a[3 * i + 2] = q * 10;
            a[3 * i] = r * 10;
        });
        assertArrayEquals(new int[] {30, 10, 20, 60, 40, 50}, a);
    }

    @Test
    void aLoopOfZeroTripsLeavesItsVariablesAsTheyBegan() {
        int[] trips = {0}, out = new int[2];
        device.forEach(1, i -> {
            int sum = 11, j = 4;
            for (; j < trips[i]; j++) sum += j;
            out[0] = sum;
            out[1] = j;
        });
        assertArrayEquals(new int[] {11, 4}, out);
    }

    @Test
    void aConditionalPicksConstantsOfEveryNumericType() {
        int[] c = {1, 0}, n = new int[2];
        byte[] b = new byte[2];
        short[] s = new short[2];
        char[] h = new char[2];
        long[] l = new long[2];
        float[] f = new float[2];
        double[] d = new double[2];
        device.forEach(2, i -> {
            b[i] = c[i] != 0 ? (byte) 30 : (byte) 50;
            s[i] = c[i] != 0 ? (short) 30 : (short) 50;
            h[i] = c[i] != 0 ? (char) 30 : (char) 50;
            n[i] = c[i] != 0 ? 30 : 50;
            l[i] = c[i] != 0 ? 30L : 50L;
            f[i] = c[i] != 0 ? 30f : 50f;
            d[i] = c[i] != 0 ? 30.0 : 50.0;
        });
        assertArrayEquals(new byte[] {30, 50}, b);
        assertArrayEquals(new short[] {30, 50}, s);
        assertArrayEquals(new char[] {30, 50}, h);
        assertArrayEquals(new int[] {30, 50}, n);
        assertArrayEquals(new long[] {30, 50}, l);
        assertArrayEquals(new float[] {30, 50}, f);
        assertArrayEquals(new double[] {30, 50}, d);
    }

    @Test
    void aShortCircuitGuardsTheLoadBeforeTheArray() {
        int[] a = {4, 4, 5, 5};
        boolean[] starts = new boolean[4];
        device.forEach(4, i -> starts[i] = i == 0 || a[i - 1] != a[i]);
        assertArrayEquals(new boolean[] {true, false, true, false}, starts);
    }

    private static int successor(int v) {
        v++;
        return v;
    }

    @Test
    void aMethodIncrementsOnlyItsOwnParameter() {
        int[] a = {5, 0};
        device.forEach(1, i -> {
            int v = a[i];
            a[1] = successor(v);
            a[0] = v;
        });
        assertArrayEquals(new int[] {5, 6}, a);
    }

    @Test
    void aRangeOfSevenWritesSevenAndARangeOfNoneWritesNone() {
        int[] a = new int[8];
        device.forEach(7, i -> a[i] = 1);
        device.forEach(0, i -> a[i] = 2);
        assertArrayEquals(new int[] {1, 1, 1, 1, 1, 1, 1, 0}, a);
    }

    @Test
    void aKernelThatCannotBeCompiledThrowsAndNeverGivesZeros() {
        assumeFalse(deviceName.equals("jvm"), "jvm refuses no kernel");
        int[] a = {9};
        assertThrows(
                KernelCompileException.class,
                () -> device.forEach(1, i -> a[i] = Integer.toString(i).length()));
        assertArrayEquals(new int[] {9}, a);
    }

    @Test
    void aSecondThreadLaunchesOnTheSameArray() {
        IntArray a = device.ints(new int[] {1, 2});
        Runnable launch = () -> device.forEach(2, i -> a.set(i, a.get(i) * 10));
        launch.run();
        CompletableFuture.runAsync(launch, task -> new Thread(task).start()).join();
        assertArrayEquals(new int[] {100, 200}, a.toArray());
    }
}
