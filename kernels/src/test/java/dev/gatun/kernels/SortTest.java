package dev.gatun.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Constant;
import dev.gatun.IntArray;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SortTest extends LibrarySuite {
    @Test
    void intsAreSorted() {
        for (int n : sizes(17)) {
            int[] keys = n % 3 == 0
                    ? random.ints(n, -3, 3)
                            .map(x -> x == 2 ? Integer.MAX_VALUE : x)
                            .toArray()
                    : random.ints(n).toArray();
            int[] expected = keys.clone();
            Arrays.sort(expected);
            Sorts.sort(device, keys);
            assertArrayEquals(expected, keys, "n = " + n);
        }
    }

    @Test
    void theOtherTypesAreInTheOrderOfArraysSort() {
        for (int n : new int[] {2, 97, 4096, 40_009}) {
            float[] floats = hardFloats(n);
            double[] doubles = widened(floats);
            double[] expected = Arrays.stream(doubles).sorted().toArray();
            long[] longs =
                    random.longs(n).map(x -> x % 9 == 0 ? Long.MAX_VALUE : x).toArray();
            long[] expectedLongs = Arrays.stream(longs).sorted().toArray();
            List<Runnable> cases = List.of(
                    () -> {
                        Sorts.sort(device, doubles);
                        assertArrayEquals(expected, doubles);
                    },
                    () -> {
                        Sorts.sort(device, floats);
                        assertArrayEquals(expected, widened(floats));
                    },
                    () -> {
                        Sorts.sort(device, longs);
                        assertArrayEquals(expectedLongs, longs);
                    });
            sampled(cases).forEach(Runnable::run);
        }
    }

    @Test
    void pairsAreSortedStablyAndNaNsKeepTheirBits() {
        for (int n : sizes(16)) {
            float[] keys = hardFloats(n);
            float[] before = keys.clone();
            long[] values = LongStream.range(0, n).toArray();
            long[] order = IntStream.range(0, n)
                    .boxed()
                    .sorted((a, b) -> Float.compare(before[a], before[b]))
                    .mapToLong(k -> k)
                    .toArray();
            Sorts.sortPairs(device, keys, values);
            assertArrayEquals(order, values, "n = " + n);
            for (int k = 0; k < n; k++)
                assertEquals(Float.floatToRawIntBits(before[(int) order[k]]), Float.floatToRawIntBits(keys[k]));
        }
    }

    /** Even keys take the short way on a CPU, and the others are left to the passes. The low bytes repeat, which shows stability. */
    @Test
    void manyKeysAreSortedWhetherOrNotTheirHighestDigitsAreEven() {
        int n = Buckets.LEAST_KEYS + 3;
        for (long mask : List.of(0xff03_0000_0100_0101L, 0x0103_0301_0100_0101L)) {
            long[] before = random.longs(n).map(x -> x & mask).toArray();
            long[] keys = before.clone();
            int[] places = IntStream.range(0, n).toArray();
            Sorts.sortPairs(device, keys, places);
            assertArrayEquals(Arrays.stream(before).sorted().toArray(), keys);
            assertArrayEquals(
                    keys, Arrays.stream(places).mapToLong(k -> before[k]).toArray());
            assertTrue(IntStream.range(1, n).allMatch(k -> keys[k - 1] < keys[k] || places[k - 1] < places[k]));

            float[] floats = new float[n];
            for (int k = 0; k < n; k++)
                floats[k] = Float.intBitsToFloat((int) (before[k] >> 32) | random.nextInt(1 << 24));
            float[] expected = floats.clone();
            Arrays.sort(expected);
            Sorts.sort(device, floats);
            assertArrayEquals(expected, floats);
        }
    }

    private void sorts(int tile, Consumer<Sort<Integer, Integer>> candidate) {
        for (int n : around(tile)) {
            int[] keys = random.ints(n).toArray();
            try (IntArray array = device.ints(keys)) {
                candidate.accept(new Sort<>(new Column<>(Kinds.INT, array), null));
                Arrays.sort(keys);
                assertArrayEquals(keys, array.toArray(), "a tile of " + tile + " at " + n);
            }
        }
    }

    @Test
    void everyCandidateSorts() {
        if (!device.isGpu()) sorts(1 << 13, sort -> sort.inChunks(device, Constant.of(1 << 13)));
        for (SweepPass.Size size :
                candidates(Sort.SIZES, each -> device.isGpu() ? each.fits(device, Integer.BYTES) : false)) {
            sorts(size.items() * size.each(), sort -> sort.inSweeps(device, size));
        }
    }

    @Test
    void histogramsCountWhatIsInRange() {
        for (int bins : new int[] {0, 1, 257, 10_000}) {
            for (int n : sizes(16)) {
                int[] values = random.ints(n, -2, bins + 2).toArray();
                int[] expected = new int[bins];
                Arrays.stream(values).filter(x -> x >= 0 && x < bins).forEach(x -> expected[x]++);
                int[] counts = random.ints(bins).toArray();
                Histograms.count(device, values, counts);
                assertArrayEquals(expected, counts, n + " in " + bins);
            }
        }
    }

    @Test
    void everyHistogramCandidateCounts() {
        for (Histogram.Chunk chunk : candidates(Histogram.CHUNKS, each -> device.isGpu() == each.items() > 1)) {
            for (int n : around((long) chunk.items() * chunk.each())) {
                try (IntArray values = device.ints(IntStream.range(0, n).toArray());
                        IntArray counts = device.ints(3)) {
                    new Histogram<>(new Column<>(Kinds.INT, values), (x, _) -> x % 3, 1, counts)
                            .inChunks(device, Constant.of(chunk));
                    assertArrayEquals(new int[] {(n + 2) / 3, (n + 1) / 3, n / 3}, counts.toArray());
                }
            }
        }
    }

    @Test
    void floatsFallInBinsOfEqualWidthAndBytesAreUnsigned() {
        float[] values = {-1, -0f, 0, 0.25f, Math.nextDown(1f), 1, Float.NaN, 1 / 0f, 0.5f};
        int[] counts = new int[4];
        Histograms.count(device, values, 0, 1, counts);
        assertArrayEquals(new int[] {2, 1, 1, 1}, counts);
        Histograms.count(device, widened(values), -1, 1, counts);
        assertArrayEquals(new int[] {1, 0, 3, 2}, counts);
        int[] bytes = new int[256];
        Histograms.count(device, new byte[] {-1, 0, -1}, bytes);
        assertEquals(List.of(1, 2), List.of(bytes[0], bytes[255]));
        assertThrows(IllegalArgumentException.class, () -> Histograms.count(device, values, 1, 1, counts));
        assertThrows(IllegalArgumentException.class, () -> Histograms.count(device, values, 0, 1 / 0f, counts));
    }
}
