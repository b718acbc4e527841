package dev.gatun.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.gatun.IntArray;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class ScanTest extends LibrarySuite {
    @Test
    void sumsOfIntsAreExact() {
        for (int n : sizes(18)) {
            int[] values = random.ints(n).toArray();
            int[] expected = values.clone();
            Arrays.parallelPrefix(expected, Integer::sum);
            Scans.inclusiveSum(device, values);
            assertArrayEquals(expected, values, "n = " + n);
        }
    }

    @Test
    void anExclusiveScanStartsWithTheIdentity() {
        for (int n : sizes(15)) {
            long[] values = random.longs(n).toArray();
            long[] expected = new long[n];
            for (int k = 1; k < n; k++) expected[k] = expected[k - 1] + values[k - 1];
            Scans.exclusiveSum(device, values);
            assertArrayEquals(expected, values, "n = " + n);
        }
    }

    private void scans(int tile, Consumer<Scan<Integer, Integer>> candidate) {
        for (int n : around(tile)) {
            int[] maps = maps(n);
            try (IntArray array = device.ints(maps)) {
                candidate.accept(
                        Scan.inclusive(new Column<>(Kinds.INT, array), Monoid.of(SAME, LibrarySuite::compose)));
                for (int k = 1; k < n; k++) maps[k] = compose(maps[k - 1], maps[k]);
                assertArrayEquals(maps, array.toArray(), "a tile of " + tile + " at " + n);
            }
        }
    }

    @Test
    void everyCandidateKeepsTheOrderOfOperands() {
        for (boolean vectors : candidates(List.of(false, true), each -> !device.isGpu() && !each)) {
            scans(ChunkScan.CHUNK, scan -> ChunkScan.run(device, scan, new ChunkScan.Size(vectors, 3)));
        }
        for (Spread spread : candidates(List.of(Scan.TWO_PASSES), _ -> device.isGpu()))
            scans(tile(spread), scan -> scan.inTwoPasses(device, spread));
        for (Spread spread : candidates(Scan.CHAINED, each -> each.suits(device)))
            scans(tile(spread), scan -> scan.chained(device, spread));
    }

    @Test
    void floatingSumsAreWithinTheirBoundAndRepeat() {
        float[] values = floats(300_007);
        float[] first = values.clone();
        float[] second = values.clone();
        Scans.inclusiveSum(device, first);
        Scans.inclusiveSum(device, second);
        assertArrayEquals(first, second);
        double sum = 0;
        double magnitude = 0;
        for (int k = 0; k < values.length; k++) {
            sum += values[k];
            magnitude += Math.abs(values[k]);
            assertEquals(sum, first[k], Math.min(k + 1, 8192 + k / 4096) * 0x1p-24 * magnitude);
        }
        float[] special = {-0f, -0f, 1 / 0f, 1, -1 / 0f, 2};
        Scans.inclusiveSum(device, special);
        assertArrayEquals(new float[] {-0f, -0f, 1 / 0f, 1 / 0f, Float.NaN, Float.NaN}, special);
    }

    @Test
    void eachTypeTakesOperators() {
        int[] ints = {3, 1, 4};
        long[] longs = {3, 1, 4};
        float[] floats = {3, 1, 4};
        double[] doubles = {-0.0, 1, 4};
        List<Runnable> cases = List.of(
                () -> {
                    Scans.exclusiveSum(device, doubles);
                    Scans.inclusive(device, doubles, 9, Math::min);
                    assertArrayEquals(new double[] {0, 0, 0}, doubles);
                },
                () -> {
                    Scans.exclusive(device, ints, 1, (a, b) -> a * b);
                    assertArrayEquals(new int[] {1, 3, 3}, ints);
                },
                () -> {
                    Scans.inclusive(device, longs, 0, Math::max);
                    assertArrayEquals(new long[] {3, 3, 4}, longs);
                },
                () -> {
                    Scans.exclusive(device, floats, 1, (a, b) -> a * b);
                    assertArrayEquals(new float[] {1, 3, 3}, floats);
                });
        sampled(cases).forEach(Runnable::run);
    }

    @Test
    void aSelectionKeepsItsOrder() {
        for (int n : sizes(16)) {
            int[] values = random.ints(n).toArray();
            int below = n % 3 == 0 ? Integer.MIN_VALUE : n % 3 == 1 ? 0 : Integer.MAX_VALUE;
            assertArrayEquals(
                    Arrays.stream(values).filter(x -> x < below).toArray(),
                    Selections.select(device, values, x -> x < below),
                    "n = " + n);
        }
        float[] floats = hardFloats(9001);
        double[] doubles = widened(floats);
        double[] expected = Arrays.stream(doubles).filter(x -> !(x > 0)).toArray();
        List<Runnable> cases = List.of(
                () -> assertArrayEquals(expected, Selections.select(device, doubles, x -> !(x > 0))),
                () -> assertArrayEquals(expected, widened(Selections.select(device, floats, x -> !(x > 0)))),
                () -> assertArrayEquals(
                        new long[] {1L << 40}, Selections.select(device, new long[] {1, 1L << 40}, x -> x > 1)));
        sampled(cases).forEach(Runnable::run);
    }
}
