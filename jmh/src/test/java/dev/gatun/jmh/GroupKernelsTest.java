package dev.gatun.jmh;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class GroupKernelsTest {
    private static final int N = 128;

    private static float[] smallIntegers(int length, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextInt(-4, 4);
        }
        return values;
    }

    @Test
    void bothProductsPassACheckThatOneWrongElementFails() {
        float[] a = smallIntegers(N * N, 1);
        float[] b = smallIntegers(N * N, 2);
        try (Device device = Device.best()) {
            FloatArray tiled = device.floats(a.length);
            FloatArray blocked = device.floats(a.length);
            GroupKernels.tiled(device, N, device.floats(a), device.floats(b), tiled);
            GroupKernels.blocked(device, N, device.floats(a), device.floats(b), blocked);
            float[] product = tiled.toArray();
            assertArrayEquals(product, blocked.toArray());
            GroupReport.requireProduct(N, a, b, product);
            product[N * N - 1]++;
            assertThrows(AssertionError.class, () -> GroupReport.requireProduct(N, a, b, product));
        }
    }

    @Test
    void eachGroupSumsItsOwnValues() {
        int span = 3 * GroupKernels.SUM_GROUP;
        float[] values = smallIntegers(2 * span, 3);
        float[] expected = new float[2];
        for (int i = 0; i < values.length; i++) {
            expected[i / span] += values[i];
        }
        try (Device device = Device.best()) {
            FloatArray sums = device.floats(2);
            GroupKernels.sum(device, 3, device.floats(values), sums);
            assertArrayEquals(expected, sums.toArray());
        }
    }
}
