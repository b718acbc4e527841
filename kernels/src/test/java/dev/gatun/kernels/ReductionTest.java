package dev.gatun.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.FloatArray;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReductionTest extends LibrarySuite {
    private static float tree(float[] values, int from, int size) {
        if (from >= values.length) return 0;
        return size == 1 ? values[from] : tree(values, from, size / 2) + tree(values, from + size / 2, size / 2);
    }

    @Test
    void aFloatSumIsOneBalancedTreeAndWithinItsBound() {
        for (int n : sizes(17)) {
            float[] values = floats(n);
            float sum = Reductions.sum(device, values);
            assertEquals(0 + tree(values, 0, 1 << 20), sum, "n = " + n);
            double magnitude = Arrays.stream(widened(values)).map(Math::abs).sum();
            assertEquals(
                    Arrays.stream(widened(values)).sum(),
                    sum,
                    (33 - Integer.numberOfLeadingZeros(n)) * 0x1p-24 * magnitude);
        }
        assertEquals(0f, Reductions.sum(device, new float[] {-0f, -0f}));
        assertEquals(Float.NaN, Reductions.sum(device, new float[] {1 / 0f, 1, -1 / 0f}));
    }

    @Test
    void everyCandidateGivesTheSameBits() {
        for (Spread spread : candidates(Reduction.SPREADS, each -> each.suits(device))) {
            for (int n : around(tile(spread))) {
                float[] values = floats(n);
                if (n == tile(spread)) Arrays.fill(values, -0f);
                try (FloatArray array = device.floats(values);
                        FloatArray sum = device.floats(1)) {
                    new Reduction<>(
                                    Input.of(new Column<>(Kinds.FLOAT, array)),
                                    Monoid.sum(Kinds.FLOAT),
                                    new Column<>(Kinds.FLOAT, sum))
                            .run(device, spread);
                    assertEquals(0 + tree(values, 0, 1 << 22), sum.toArray()[0], spread + " at " + n);
                }
            }
        }
    }

    @Test
    void integersAreExactAndOperatorsNeedNotCommute() {
        for (int n : sizes(16)) {
            int[] maps = maps(n);
            long[] longs = random.longs(n).toArray();
            assertEquals(
                    Arrays.stream(maps).reduce(SAME, LibrarySuite::compose),
                    Reductions.reduce(device, maps, SAME, LibrarySuite::compose),
                    "n = " + n);
            assertEquals(Arrays.stream(longs).sum(), Reductions.sum(device, longs));
        }
    }

    @Test
    void eachTypeTakesTransformsAndOperators() {
        int[] ints = random.ints(5003, -50, 50).toArray();
        long[] longs = Arrays.stream(ints).asLongStream().toArray();
        double[] doubles = Arrays.stream(ints).asDoubleStream().toArray();
        float[] floats = new float[ints.length];
        for (int k = 0; k < ints.length; k++) floats[k] = ints[k];
        int squares = Arrays.stream(ints).map(x -> x * x).sum();
        int sum = Arrays.stream(ints).sum();
        int offset = ints[0];
        List<Runnable> cases = List.of(
                () -> assertEquals(squares, Reductions.transformReduce(device, doubles, x -> x * x, 0, Double::sum)),
                () -> assertEquals(squares, Reductions.transformReduce(device, floats, x -> x * x, 0, Float::sum)),
                () -> assertEquals(squares, Reductions.transformReduce(device, longs, x -> x * x, 0, Long::sum)),
                () -> assertEquals(
                        sum + offset * ints.length,
                        Reductions.transformReduce(device, ints, x -> x + offset, 0, Integer::sum)),
                () -> assertEquals(sum, Reductions.sum(device, ints)),
                () -> assertEquals(sum, Reductions.sum(device, doubles)),
                () -> assertEquals(49, Reductions.reduce(device, floats, -100, Math::max)),
                () -> assertEquals(-50, Reductions.reduce(device, doubles, 100, Math::min)),
                () -> assertEquals(
                        Arrays.stream(longs).reduce(0, (a, b) -> a ^ b),
                        Reductions.reduce(device, longs, 0, (a, b) -> a ^ b)));
        sampled(cases).forEach(Runnable::run);
    }

    @Test
    void anOperatorKeepsItsChecks() {
        int[] table = new int[10];
        int[] values = new int[5000];
        values[4321] = 10;
        assertThrows(
                ArrayIndexOutOfBoundsException.class,
                () -> Reductions.transformReduce(device, values, x -> table[x], 0, Integer::sum));
        assertEquals(0, Reductions.transformReduce(device, new int[7], x -> table[x], 0, Integer::sum));
    }

    @Test
    void extremesCompareAsMathDoes() {
        for (int n : sizes(15)) {
            if (n == 0) continue;
            for (float[] values : List.of(floats(n), hardFloats(n))) {
                double greatest =
                        Arrays.stream(widened(values)).reduce(Math::max).orElseThrow();
                assertEquals((float) greatest, Extremes.max(device, values));
                assertEquals(
                        IntStream.range(0, n)
                                .filter(k -> Double.compare(values[k], greatest) == 0)
                                .findFirst()
                                .orElseThrow(),
                        Extremes.argMax(device, values));
            }
        }
        assertEquals(2, Extremes.argMax(device, new float[] {-0f, -1 / 0f, 0f, 0f}));
        List<Runnable> cases = List.of(
                () -> assertEquals(1, Extremes.argMin(device, new double[] {0.0, -0.0, -0.0})),
                () -> assertEquals(-0.0, Extremes.min(device, new double[] {0.0, -0.0, 1 / 0.0})),
                () -> assertEquals(Long.MIN_VALUE, Extremes.max(device, new long[] {Long.MIN_VALUE})),
                () -> assertEquals(1, Extremes.argMin(device, new long[] {4, -1L << 40, 7})),
                () -> assertEquals(Integer.MAX_VALUE, Extremes.min(device, new int[] {Integer.MAX_VALUE})),
                () -> assertEquals(0, Extremes.argMax(device, new int[] {Integer.MIN_VALUE, Integer.MIN_VALUE})));
        sampled(cases).forEach(Runnable::run);
        assertThrows(IllegalArgumentException.class, () -> Extremes.max(device, new int[0]));
    }
}
