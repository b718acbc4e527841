package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.gatun.Atomics;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.GroupKernel;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.WorkItem;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Groups that work together. No case has a race or a fault, so the class can run under a race checker. */
class GroupTest extends HostModelSuite {
    private static final int[] SIZES = {1, 5, 8, 33, 64, 100};

    private record Pair(long whole, float part) {}

    @Test
    void everyItemKnowsWhereItIs() {
        int[][] shapes = {
            {3, 1, 1, 37, 1, 1},
            {2, 3, 1, 16, 4, 1},
            {2, 2, 1, 3, 7, 1},
            {3, 2, 2, 5, 3, 2},
            {1, 1, 2, 1, 1, 70},
            {1, 2, 1, 4, 2, 9}
        };
        for (int[] s : shapes) {
            int w = s[0] * s[3], h = s[1] * s[4], d = s[2] * s[5];
            int[] local = new int[w * h * d], group = new int[w * h * d], sizes = new int[w * h * d];
            device.launch(Grid.of(s[0], s[1], s[2], s[3], s[4], s[5]), item -> {
                int i = (item.globalZ() * item.globalSizeY() + item.globalY()) * item.globalSizeX() + item.globalX();
                local[i] += digits(item.localX(), item.localY(), item.localZ()) * 128 + item.localIndex() + 1;
                group[i] = digits(item.groupX(), item.groupY(), item.groupZ()) * 128 + item.groupSize();
                sizes[i] = digits(item.groupSizeX(), item.groupSizeY(), item.groupSizeZ())
                        ^ 31 * digits(item.groupCountX(), item.groupCountY(), item.groupCountZ())
                        ^ 997 * item.globalSizeZ();
            });
            assertEach(local, i -> {
                int x = i % w % s[3], y = i / w % h % s[4], z = i / w / h % s[5];
                return digits(x, y, z) * 128 + x + s[3] * (y + s[4] * z) + 1;
            });
            assertEach(group, i -> digits(i % w / s[3], i / w % h / s[4], i / w / h / s[5]) * 128 + s[3] * s[4] * s[5]);
            assertEach(sizes, _ -> digits(s[3], s[4], s[5]) ^ 31 * digits(s[0], s[1], s[2]) ^ 997 * d);
        }
    }

    @Test
    void aSharedArrayIsZerosAlsoAfterUnevenWork() {
        int[] found = new int[64 * 256];
        int[] work = new int[found.length];
        device.launch(Grid.of(64, 256), item -> {
            int[] counts = item.sharedInts(4096);
            int i = item.globalX();
            int sum = 0;
            for (int k = 0; k < item.localX() % 64 * (item.localX() / 64); k++) sum += work[i] + k;
            int slot = 4095 - 16 * item.localX();
            if (item.localX() % 3 != 0) counts[slot] += sum + 1;
            item.barrier();
            found[i] = counts[slot] - (item.localX() % 3 != 0 ? sum : 0);
        });
        assertEach(found, i -> i % 256 % 3 != 0 ? 1 : 0);
    }

    private static int digits(int x, int y, int z) {
        return (z * 100 + y) * 100 + x;
    }

    @Test
    void aGridMayHaveMoreRowsAndLayersOfGroupsThanAGpuLaunches() {
        int[] rows = new int[70_001], layers = new int[70_001];
        device.launch(Grid.of(1, rows.length, 1, 1), item -> rows[item.groupY()] += item.groupCountY());
        device.launch(Grid.of(1, 1, layers.length, 1, 1, 1), item -> layers[item.globalZ()] += item.groupZ());
        assertEach(rows, _ -> rows.length);
        assertEach(layers, i -> i);
    }

    @Test
    void eachGroupHasItsOwnSharedArray() {
        int[] out = new int[64 * 32];
        device.launch(Grid.of(64, 32), item -> {
            int[] ids = item.sharedInts(32);
            ids[item.localX()] = item.groupX();
            item.barrier();
            out[item.globalX()] = ids[item.localX() ^ 1];
        });
        assertEach(out, i -> i / 32);
    }

    @Test
    void sharedArraysOfEveryTypeStartAsZerosAndDoNotOverlap() {
        int[] out = new int[9 * 13];
        GroupKernel kernel = item -> {
            byte[] b = item.sharedBytes(13);
            double[] d = item.sharedDoubles(13);
            short[] s = item.sharedShorts(13);
            long[] l = item.sharedLongs(13);
            float[] f = item.sharedFloats(13);
            int[] n = item.sharedInts(301);
            int x = item.localX(), y = 12 - x;
            b[x] -= (byte) x;
            d[x] += 2 * x;
            s[x] -= (short) (300 * x);
            l[x] += (long) x << 40;
            f[x] += 7 * x;
            n[300 - x] += 11 * x;
            item.barrier();
            out[item.globalX()] = b[y] + (int) d[y] + s[y] + (int) (l[y] >> 38) + (int) f[y] + n[300 - y] + n.length;
        };
        for (int round = 0; round < 2; round++) {
            device.launch(Grid.of(9, 13), kernel);
            assertEach(out, i -> (12 - i % 13) * (-1 + 2 - 300 + 4 + 7 + 11) + 301);
        }
    }

    @Test
    void aSharedArrayIsZeroWithoutABarrier() {
        int[] out = new int[5 * 96];
        device.launch(Grid.of(5, 96), item -> {
            int[] cells = item.sharedInts(1000);
            int own = 999 - 7 * item.localX();
            out[item.globalX()] = cells[own] + 1;
            cells[own] = -1;
        });
        assertEach(out, _ -> 1);
    }

    @Test
    void aTreeReductionHasItsBarrierInALoop() {
        for (int size : SIZES) {
            int[] in = any.ints(4 * size), out = new int[4];
            device.launch(Grid.of(4, size), item -> {
                int sum = groupSum(item, in[item.globalX()]);
                if (item.localX() == 0) out[item.groupX()] = sum;
            });
            assertEach(out, g -> Arrays.stream(in, g * size, (g + 1) * size).sum());
        }
    }

    @Test
    void aHelperCalledTwiceMakesTwoArrays() {
        int[] out = new int[3 * 20];
        device.launch(Grid.of(3, 20), item -> {
            int[] first = tile(item), second = tile(item);
            first[item.localX()] = 1;
            second[item.localX()] += 2;
            out[item.globalX()] =
                    first[item.localX()] + groupSum(item, second[item.localX()]) * groupSum(item, item.localX());
        });
        assertEach(out, _ -> 1 + 40 * 190);
    }

    private static int[] tile(WorkItem item) {
        return item.sharedInts(item.groupSize());
    }

    private static int groupSum(WorkItem item, int value) {
        int[] sums = tile(item);
        int own = item.localIndex();
        sums[own] = value;
        for (int step = 1; step < sums.length; step *= 2) {
            item.barrier();
            if (own % (2 * step) == 0 && own + step < sums.length) sums[own] += sums[own + step];
        }
        item.barrier();
        return sums[0];
    }

    @Test
    void theLargestGroupWorks() {
        int size = device.maxGroupSize();
        int[] out = new int[2 * size];
        device.launch(Grid.of(2, size), item -> {
            int[] cells = tile(item);
            cells[item.localX()] = item.globalX();
            item.barrier();
            out[item.globalX()] = cells[cells.length - 1 - item.localX()];
        });
        assertEach(out, i -> i ^ (size - 1));
    }

    @Test
    void aTiledProductOfOddSizesHasTheBitsOfTheTripleLoop() {
        int rows = 19, inner = 21, columns = 11;
        float[] a = any.floats(rows * inner), b = any.floats(inner * columns), expected = new float[rows * columns];
        for (int i = 0; i < expected.length; i++) {
            for (int k = 0; k < inner; k++) expected[i] += a[i / columns * inner + k] * b[k * columns + i % columns];
        }
        try (FloatArray left = device.floats(a);
                FloatArray right = device.floats(b);
                FloatArray product = device.floats(expected.length)) {
            device.launch(Grid.covering(columns, rows, 8, 8), item -> {
                float[] leftTile = item.sharedFloats(64), rightTile = item.sharedFloats(64);
                int x = item.localX(), y = item.localY(), row = item.globalY(), column = item.globalX();
                float sum = 0;
                for (int start = 0; start < inner; start += 8) {
                    leftTile[8 * y + x] = row < rows && start + x < inner ? left.get(row * inner + start + x) : 0;
                    rightTile[8 * y + x] =
                            column < columns && start + y < inner ? right.get((start + y) * columns + column) : 0;
                    item.barrier();
                    for (int k = 0; k < 8; k++) sum += leftTile[8 * y + k] * rightTile[8 * k + x];
                    item.barrier();
                }
                if (row < rows && column < columns) product.set(row * columns + column, sum);
            });
            assertArrayEquals(expected, product.toArray());
        }
    }

    @Test
    void sharedArraysMayBeSwappedInALoop() {
        int size = 50;
        int[] in = any.ints(2 * size), out = new int[in.length];
        device.launch(Grid.of(2, size), item -> {
            int[] from = tile(item), to = tile(item);
            int x = item.localX();
            from[x] = in[item.globalX()];
            for (int step = 1; step < size; step *= 2) {
                item.barrier();
                to[x] = from[x] + (x >= step ? from[x - step] : 0);
                int[] written = to;
                to = from;
                from = written;
            }
            out[item.globalX()] = from[x];
        });
        assertEach(out, i -> Arrays.stream(in, i - i % size, i + 1).sum());
    }

    @Test
    void aHelperMayTakeASharedOrAJavaArray() {
        int[] in = any.ints(16), out = new int[2 * 16];
        device.launch(Grid.of(2, 16), item -> {
            int[] cells = tile(item);
            cells[item.localX()] = 3 * item.localX();
            item.barrier();
            int[] source = item.localX() % 3 == 0 ? in : cells;
            out[item.globalX()] = source[15 - item.localX()];
        });
        assertEach(out, i -> i % 16 % 3 == 0 ? in[15 - i % 16] : 3 * (15 - i % 16));
    }

    @Test
    void groupsMayTakeDifferentBarriersAndNumbersOfThem() {
        int[] rounds = {0, 1, 2, 5, 3, 4}, out = new int[6 * 21];
        device.launch(Grid.of(6, 21), item -> {
            int[] ring = tile(item);
            int x = item.localX(), value = x;
            for (int round = 0; round < rounds[item.groupX()]; round++) {
                ring[x] = value;
                if (item.groupX() % 2 == 0) {
                    item.barrier();
                    value = ring[(x + 1) % 21];
                } else {
                    item.barrier();
                    value = ring[(x + 2) % 21];
                }
                item.barrier();
            }
            out[item.globalX()] = value;
        });
        assertEach(out, i -> (i % 21 + rounds[i / 21] * (1 + i / 21 % 2)) % 21);
    }

    @Test
    void aLoopWithBarriersMayEndOnWhatIsInSharedMemory() {
        int[] out = new int[3 * 40];
        device.launch(Grid.of(3, 40), item -> {
            int[] more = item.sharedInts(1);
            int left = item.localX() % (3 + item.groupX()), rounds = 0;
            while (true) {
                if (left-- > 0) Atomics.or(more, 0, 1);
                item.barrier();
                boolean again = more[0] != 0;
                item.barrier();
                if (!again) break;
                if (item.localX() == 7) more[0] = 0;
                item.barrier();
                rounds++;
            }
            out[item.globalX()] = rounds;
        });
        assertEach(out, i -> 2 + i / 40);
    }

    @Test
    void valuesOfEveryKindSurviveABarrier() {
        int n = 2 * 27;
        long[] longs = any.longs(n), out = new long[n];
        double[] doubles = any.doubles(n);
        device.launch(Grid.of(2, 27), item -> {
            int i = item.globalX();
            out[i] = mix(i, longs[i], doubles[i], item::barrier);
        });
        for (int i = 0; i < n; i++) assertEquals(mix(i, longs[i], doubles[i], () -> {}), out[i]);
    }

    private static long mix(int i, long l, double d, Runnable pause) {
        boolean odd = (l & 1) != 0;
        byte small = (byte) l;
        Pair pair = new Pair(l * 3, (float) d);
        int[] few = {i, 2 * i, 3 * i}, many = new int[100];
        many[i] = 5;
        pause.run();
        few[i % 3] += small;
        many[i + 1] = few[1];
        pause.run();
        return (odd ? pair.whole() : few[0])
                + Float.floatToIntBits(pair.part())
                + Double.doubleToLongBits(d)
                + (long) many[i] * many[i + 1]
                + many[i + 2];
    }

    @Test
    void anItemThatHasReturnedCountsAsArrived() {
        for (int size : SIZES) {
            int n = 2 * size + (size + 1) / 2;
            int[] out = new int[n];
            device.launch(Grid.covering(n, size), item -> {
                int[] cells = tile(item);
                if (item.globalX() >= n || item.localX() % 3 == 1) return;
                cells[item.localX()] = 1 + item.globalX();
                item.barrier();
                out[item.globalX()] = cells[cells.length - 1 - item.localX()];
            });
            assertEach(out, i -> {
                int mirror = i - i % size + size - 1 - i % size;
                return i % size % 3 == 1 || mirror % size % 3 == 1 || mirror >= n ? 0 : 1 + mirror;
            });
        }
    }

    @Test
    void itemsMayLeaveALoopWithBarriersOneByOne() {
        int[] out = new int[2 * 70];
        device.launch(Grid.of(2, 70), item -> {
            int[] counts = item.sharedInts(8);
            for (int round = 0; round < 1 + item.localX() / 10; round++) {
                Atomics.add(counts, round, 1);
                item.barrier();
                out[item.globalX()] = counts[round];
            }
        });
        assertEach(out, i -> 70 - i % 70 / 10 * 10);
    }

    @Test
    void aBarrierOrdersGlobalMemoryWithinAGroup() {
        int[] out = new int[3 * 80];
        try (IntArray cells = device.ints(out.length)) {
            device.launch(Grid.of(3, 80), item -> {
                int mirror = item.groupX() * 80 + 79 - item.localX();
                int before = cells.get(mirror);
                item.barrier();
                cells.set(item.globalX(), item.globalX());
                item.barrier();
                out[item.globalX()] = before + cells.get(mirror);
            });
        }
        assertEach(out, i -> i - i % 80 + 79 - i % 80);
    }

    @Test
    void aSharedArrayMayBeSizedAtLaunchUpToTheLimit() {
        for (int length : new int[] {33, 4097, 40, (device.maxSharedBytes() - 64) / Integer.BYTES}) {
            int[] out = new int[2 * 32];
            device.launch(Grid.of(2, 32), item -> {
                int[] big = item.sharedInts(length);
                short[] after = item.sharedShorts(32);
                big[length - 1 - item.localX()] += item.localX();
                after[item.localX()] += (short) 100;
                item.barrier();
                out[item.globalX()] =
                        big[length - 32 + item.localX()] + after[31 - item.localX()] + big[0] + big.length;
            });
            assertEach(out, i -> 31 - i % 32 + 100 + length);
        }
    }

    @Test
    void aGroupMayWaitForOneThatStartedEarlier() {
        int groups = 200;
        try (IntArray tickets = device.ints(1);
                IntArray ready = device.ints(groups);
                LongArray sums = device.longs(groups)) {
            device.launch(Grid.of(groups, 16), item -> {
                int[] ticket = item.sharedInts(1);
                if (item.localX() == 0) ticket[0] = tickets.atomicAdd(0, 1);
                item.barrier();
                int own = ticket[0];
                if (item.localX() == 5) {
                    while (own > 0 && ready.getAcquire(own - 1) == 0) {}
                    sums.set(own, own + (own > 0 ? sums.get(own - 1) : 0));
                    ready.setRelease(own, 1);
                }
            });
            assertArrayEquals(
                    LongStream.range(0, groups).map(g -> g * (g + 1) / 2).toArray(), sums.toArray());
        }
    }

    @Test
    void theLastGroupSeesWhatTheOthersWroteBeforeAFence() {
        int groups = 150;
        int[] parts = new int[groups], done = new int[1], total = new int[1];
        device.launch(Grid.of(groups, 8), item -> {
            if (item.localX() != 0) return;
            parts[item.groupX()] = item.groupX();
            Atomics.fence();
            if (Atomics.add(done, 0, 1) == groups - 1) {
                Atomics.fence();
                for (int part : parts) total[0] += part;
            }
        });
        assertEquals(groups * (groups - 1) / 2, total[0]);
    }
}
