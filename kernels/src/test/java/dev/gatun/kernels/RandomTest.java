package dev.gatun.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RandomTest extends LibrarySuite {
    /** The known answers that the authors of Philox publish. */
    @Test
    void theGeneratorIsPhilox() {
        int[] words = new int[4];
        Randoms.uniform(device, words, 0, 0);
        assertArrayEquals(new int[] {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}, words);
        assertEquals(
                new Philox(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1),
                new Philox(0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344).encrypted(0x299f31d0a4093822L));
    }

    @Test
    void everyDeviceGivesTheHostsNumbersFromAnyPosition() {
        long seed = 0x123456789abcdefL;
        for (long first : sampled(List.of(1L << 40, -3L))) {
            for (int n : new int[] {0, 1, 3, 4, 5, 1009}) {
                long[] longs = new long[n];
                float[][] floats = new float[2][n];
                double[][] doubles = new double[2][n];
                Randoms.uniform(device, longs, seed, first);
                Randoms.uniform(device, floats[0], seed, first);
                Randoms.normal(device, floats[1], seed, first);
                Randoms.uniform(device, doubles[0], seed, first);
                Randoms.normal(device, doubles[1], seed, first);
                for (int k = 0; k < n; k++) {
                    assertEquals(Randoms.uniformLong(seed, first + k), longs[k]);
                    assertEquals(Randoms.uniformFloat(seed, first + k), floats[0][k]);
                    assertEquals(Randoms.normalFloat(seed, first + k), floats[1][k]);
                    assertEquals(Randoms.uniformDouble(seed, first + k), doubles[0][k]);
                    assertEquals(Randoms.normalDouble(seed, first + k), doubles[1][k]);
                }
            }
        }
    }

    @Test
    void normalNumbersAreThoseOfBoxAndMuller() {
        int n = 200_000;
        double[] doubles = new double[n];
        float[] floats = new float[n];
        Randoms.normal(device, doubles, 7, 0);
        Randoms.normal(device, floats, 7, 0);
        for (int k = 0; k < n; k += 2) {
            double radius = Math.sqrt(-2 * Math.log(1 - Randoms.uniformDouble(7, k)));
            double angle = 2 * Math.PI * Randoms.uniformDouble(7, k + 1);
            assertEquals(radius * Math.cos(angle), doubles[k], 1e-14);
            assertEquals(radius * Math.sin(angle), doubles[k + 1], 1e-14);
        }
        double[] values = widened(floats);
        assertEquals(0, Arrays.stream(values).average().orElseThrow(), 0.01);
        assertEquals(1, Arrays.stream(values).map(x -> x * x).average().orElseThrow(), 0.015);
        assertEquals(0.6827, Arrays.stream(values).filter(x -> Math.abs(x) < 1).count() / (double) n, 0.005);
        assertEquals(
                0,
                IntStream.range(1, n)
                        .mapToDouble(k -> values[k] * values[k - 1])
                        .average()
                        .orElseThrow(),
                0.01);
    }
}
