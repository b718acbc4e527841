package dev.gatun.conformance;

import dev.gatun.ByteArray;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.ShortArray;
import dev.gatun.TestDevices;
import java.io.Serializable;
import java.util.List;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ReferenceEquality")
class MemoryTest extends DeviceSuite {
    /** Short, since on a GPU the reference pays for each access to a device array. */
    private static final int ITEMS = 43;

    private static final int LENGTH = 3 * ITEMS;

    /** The cell that an item touches, or a negative number if it touches none. */
    private interface Place extends Serializable {
        int of(int i);
    }

    /** Copies a cell of each array type, with an operation that needs the right sign extension. */
    private interface Copy extends Serializable {
        void run(int from, int to);
    }

    private Copy javaArrays() {
        boolean[] z = any.booleans(LENGTH), z2 = any.booleans(LENGTH);
        byte[] b = any.bytes(LENGTH), b2 = any.bytes(LENGTH);
        short[] s = any.shorts(LENGTH), s2 = any.shorts(LENGTH);
        char[] c = any.chars(LENGTH), c2 = any.chars(LENGTH);
        int[] n = any.ints(LENGTH), n2 = any.ints(LENGTH);
        long[] l = any.longs(LENGTH), l2 = any.longs(LENGTH);
        float[] f = any.floats(LENGTH), f2 = any.floats(LENGTH);
        double[] d = any.doubles(LENGTH), d2 = any.doubles(LENGTH);
        return (from, to) -> {
            z2[to] ^= z[from];
            b2[to] = (byte) ((b[from] >> 1) + b2[to] + 100);
            s2[to] = (short) ((s[from] >> 1) + s2[to] + 30000);
            c2[to] = (char) ((c[from] >> 1) + c2[to]);
            n2[to] += n[from];
            l2[to] += l[from];
            f2[to] += f[from];
            d2[to] += d[from];
        };
    }

    private Copy deviceArrays() {
        ByteArray b = device.bytes(any.bytes(LENGTH)), b2 = device.bytes(any.bytes(LENGTH));
        ShortArray s = device.shorts(any.shorts(LENGTH)), s2 = device.shorts(any.shorts(LENGTH));
        IntArray n = device.ints(any.ints(LENGTH)), n2 = device.ints(any.ints(LENGTH));
        LongArray l = device.longs(any.longs(LENGTH)), l2 = device.longs(any.longs(LENGTH));
        FloatArray f = device.floats(any.floats(LENGTH)), f2 = device.floats(any.floats(LENGTH));
        DoubleArray d = device.doubles(any.doubles(LENGTH)), d2 = device.doubles(any.doubles(LENGTH));
        return (from, to) -> {
            b2.set(to, (byte) ((b.get(from) >> 1) + 100));
            s2.set(to, (short) ((s.get(from) >> 1) + 30000));
            n2.set(to, n.get(from));
            l2.set(to, l.get(from));
            f2.set(to, f.get(from));
            d2.set(to, d.get(from));
        };
    }

    private void loads(Place place) {
        for (Copy copy : TestDevices.sample(deviceName, List.of(javaArrays(), deviceArrays()))) {
            same(ITEMS, i -> {
                if (place.of(i) >= 0) copy.run(place.of(i), i);
            });
        }
    }

    private void loadsAndStores(Place place) {
        loads(place);
        for (Copy copy : TestDevices.sample(deviceName, List.of(javaArrays(), deviceArrays()))) {
            same(ITEMS, i -> {
                if (place.of(i) >= 0) copy.run(i, place.of(i));
            });
        }
    }

    @Test
    void consecutiveCellsAtAnyAlignment() {
        loadsAndStores(i -> i);
        for (int offset : new int[] {1, 3, LENGTH - ITEMS}) loadsAndStores(i -> i + offset);
    }

    @Test
    void consecutiveCellsThatBeginBeforeTheArray() {
        loadsAndStores(i -> i - 3);
    }

    @Test
    void reversedCells() {
        loadsAndStores(i -> LENGTH - 1 - i);
        loadsAndStores(i -> ITEMS - 1 - i);
    }

    @Test
    void stridedCells() {
        loadsAndStores(i -> 2 * i + 1);
        for (int stride : new int[] {1, 3}) loadsAndStores(i -> i * stride + 2);
    }

    @Test
    void indirectCells() {
        int[] shuffled = any.permutation(LENGTH);
        loadsAndStores(i -> shuffled[i]);
        loadsAndStores(i -> i ^ 5);
    }

    @Test
    void wrappedCells() {
        int length = LENGTH;
        loadsAndStores(i -> (i + 100) % length);
        loadsAndStores(i -> (i + 61) & 63);
        loadsAndStores(i -> (byte) (i + 107) & 0x7f);
    }

    @Test
    void clampedAndRepeatedCells() {
        loads(i -> Math.max(i - 3, 0));
        loads(i -> Math.min(i + 100, LENGTH - 1));
        loads(i -> Math.clamp(i - 2, 0, 20));
        loads(i -> i / 3);
    }

    @Test
    void oneCellForAllItems() {
        loads(_ -> 0);
        for (int k : new int[] {5, LENGTH - 1}) loads(_ -> k);
    }

    @Test
    void oneCellForOneItem() {
        Copy copy = javaArrays();
        for (int chosen : new int[] {0, 13, ITEMS - 1}) {
            same(ITEMS, i -> {
                if (i == chosen) copy.run(i, 7);
            });
        }
    }

    @Test
    void maskedStoresLeaveTheirNeighbours() {
        boolean[] chosen = any.booleans(ITEMS);
        for (Copy copy : new Copy[] {javaArrays(), deviceArrays()}) {
            same(ITEMS, i -> {
                if (chosen[i]) copy.run(i, i);
            });
        }
    }

    /** A store that wrote its masked neighbours back would undo what another lane's store has put there. */
    @Test
    void maskedNarrowStoresDoNotRaceWithTheirNeighbours() {
        int half = 40_000;
        byte[] b = any.bytes(half);
        short[] s = any.shorts(half);
        same(2 * half, i -> {
            int cell = i < half ? i : i - half;
            if ((cell & 1) == i / half) {
                b[cell]++;
                s[cell]--;
            }
        });
    }

    @Test
    void deviceArraysTakeLongIndexesAndKnowTheirLength() {
        LongArray l = device.longs(any.longs(LENGTH));
        ByteArray b = device.bytes(any.bytes(LENGTH + 1));
        long far = 1L << 40;
        same(ITEMS, i -> l.set(l.length() - 1 - i, b.get(b.length() - 1 - 2L * i)));
        same(Launch.ofLong(ITEMS, i -> b.set((i + far) * 3 - 3 * far, (byte) (l.get(i) + l.length()))));
    }

    @Test
    void oneArrayCapturedTwiceIsOneArray() {
        int[] x = any.ints(N), y = any.ints(N), out = any.ints(N);
        for (int[] b : new int[][] {y, x, y}) {
            same(i -> {
                int first = x[i];
                b[i] = first + 1;
                out[i] = x[i] * 31 + (x == b ? 1 : 0);
                x[i] ^= 5;
                out[i] += b[i];
            });
        }
        IntArray p = device.ints(any.ints(ITEMS));
        for (IntArray q : new IntArray[] {device.ints(ITEMS), p}) {
            same(ITEMS, i -> {
                p.set(i, i);
                q.set(i, -i);
                out[i] = p.get(i);
            });
        }
    }

    @Test
    void programOrderHoldsWhereIndexesMayMeet() {
        int[] a = any.ints(2 * N), pick = any.ints(N);
        same(i -> {
            int p = 2 * i + (pick[i] & 1), q = 2 * i + (pick[i] >> 1 & 1);
            a[p] = 1;
            a[q] = a[p] + 2;
            a[p] += a[q]++ * a[2 * i];
        });
    }

    @Test
    void aLoadIsNotHoistedOverAStoreInALoop() {
        int[] a = any.ints(N), out = any.ints(N);
        for (int[] b : new int[][] {any.ints(N), a}) {
            same(i -> {
                for (int j = 0; j < i % 7; j++) {
                    out[i] += a[i];
                    b[i] += j;
                }
            });
        }
        same(1, _ -> {
            for (int j = 1; j < a.length; j++) a[j] += a[j - 1] + a[0]++;
        });
    }

    @Test
    void aNarrowStoreIsReadBackNarrowed() {
        byte[] b = any.bytes(N);
        char[] c = any.chars(N);
        short[] s = any.shorts(N);
        int[] out = any.ints(N);
        same(i -> {
            b[i] = (byte) out[i];
            c[i] = (char) out[i];
            s[i]++;
            out[i] = b[i] + c[i] + s[i] + b[i]-- + ++c[i];
        });
    }

    @Test
    void anItemChoosesAmongArrays() {
        float[] a = any.floats(N), b = any.floats(N + 5), out = any.floats(N);
        same(i -> out[i] = (i % 3 == 0 ? a : b)[i] + (a[i] > 0 ? a : b).length);
        same(i -> (out[i] > 0 ? a : b)[i] = i);
        for (boolean first : new boolean[] {true, false}) same(i -> (first ? a : b)[i] += 1);
        same(i -> {
            float[] maybe = i % 4 == 0 ? null : i % 4 == 1 ? a : b;
            out[i] = maybe == null ? -1 : maybe == a ? 2 : maybe[maybe.length - 1 - i];
        });
        FloatArray p = device.floats(any.floats(ITEMS)), q = device.floats(any.floats(ITEMS + 1));
        same(ITEMS, i -> (i % 3 == 0 ? p : q).set(i, (float) (i % 2 == 0 ? p : q).length()));
    }

    @Test
    void arraysSwapInLoops() {
        long[] a = any.longs(N), b = any.longs(N + 1);
        for (int mask : new int[] {0, 7}) {
            same(i -> {
                long[] from = a, to = b;
                for (int j = 0; j < 3 + (i & mask); j++) {
                    to[i] = from[i] * 3 + from.length;
                    long[] t = from;
                    from = to;
                    to = t;
                }
                to[i]++;
            });
        }
    }

    @Test
    void twelveAndThirteenArraysAreCaptured() {
        int[] a = any.ints(N), b = any.ints(N), c = any.ints(N), d = any.ints(N), e = any.ints(N), f = any.ints(N);
        int[] g = any.ints(N), h = any.ints(N), j = any.ints(N), k = any.ints(N), l = any.ints(N), m = any.ints(N);
        int[] n = any.ints(N);
        same(i -> a[i] = (m[i] += b[i] - c[i] * d[i] + e[i] * f[i] - g[i] ^ h[i] + j[i] * k[i] - l[i]) + 1);
        same(i -> a[i] = (n[i] += b[i] - c[i] * d[i] + e[i] * f[i] - g[i] ^ h[i] + j[i] * k[i] - l[i] * m[i]) + 1);
    }

    @Test
    void emptyArraysAreCapturedAndNeverRead() {
        int[] none = {}, out = any.ints(N);
        IntArray empty = device.ints(0);
        same(i -> {
            out[i] = none.length + (int) empty.length() + i;
            for (int v : none) out[i] += v;
            if (i < empty.length()) empty.set(i, none[i]);
        });
    }

    @Test
    void loopsReadRowsAndWholeArrays() {
        float[] matrix = any.floats(N * 11), vector = any.floats(11), out = any.floats(N);
        same(i -> {
            float sum = 0;
            for (int j = 0; j < vector.length; j++) sum += matrix[i * 11 + j] * vector[j];
            for (int j = i % 11; j >= 0; j--) sum -= matrix[j * N + i];
            for (float v : vector) sum = Math.max(sum, v);
            out[i] = sum;
        });
    }

    @Test
    void largeJavaArraysAreCopiedWholeInBothDirections() {
        int[] a = new int[9_000_001];
        for (int i = 0; i < a.length; i++) a[i] = i * 31;
        same(9001, i -> a[i * 1000] ^= i);
    }
}
