package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;

import dev.gatun.Double2;
import dev.gatun.DoubleArray;
import dev.gatun.Float4;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.Int4;
import dev.gatun.IntArray;
import dev.gatun.Long2;
import dev.gatun.LongArray;
import org.junit.jupiter.api.Test;

/** Loads and stores of 16 bytes. */
class WideAccessTest extends HostModelSuite {
    private static int reversed(int index, int count) {
        return index ^ (count - 1);
    }

    @Test
    void everyRecordMovesItsElementsInOrder() {
        float[] f = any.floats(4 * N), fOut = new float[f.length];
        int[] n = any.ints(4 * N), nOut = new int[n.length];
        long[] l = any.longs(2 * N), lOut = new long[l.length];
        double[] d = any.doubles(2 * N), dOut = new double[d.length];
        try (FloatArray fs = device.floats(f.length);
                IntArray ns = device.ints(n.length);
                LongArray ls = device.longs(l.length);
                DoubleArray ds = device.doubles(d.length)) {
            device.forEach(N, i -> {
                Float4 a = Float4.load(f, 4 * i);
                new Float4(a.w(), a.z(), a.y(), a.x()).store(fs, 4 * i);
                Int4 b = Int4.load(n, 4 * i);
                new Int4(b.w(), b.z(), b.y(), b.x()).store(ns, 4L * i);
                Long2 c = Long2.load(l, 2 * i);
                new Long2(c.y(), c.x()).store(ls, 2 * i);
                Double2 e = Double2.load(d, 2 * i);
                new Double2(e.y(), e.x()).store(ds, 2L * i);
            });
            device.forEach(N, i -> {
                Float4.load(fs, 4L * i).store(fOut, 4 * i);
                Int4.load(ns, 4 * i).store(nOut, 4 * i);
                Long2.load(ls, 2L * i).store(lOut, 2 * i);
                Double2.load(ds, 2 * i).store(dOut, 2 * i);
            });
            assertEquals(new Long2(l[3], l[2]), Long2.load(ls, 2));
        }
        for (int i = 0; i < 4 * N; i++) {
            assertEquals(f[reversed(i, 4)], fOut[i]);
            assertEquals(n[reversed(i, 4)], nOut[i]);
            assertEquals(l[reversed(i / 2, 2)], lOut[i / 2]);
            assertEquals(d[reversed(i / 2, 2)], dOut[i / 2]);
        }
    }

    @Test
    void aSharedArrayIsAlignedAfterOneOfOddSize() {
        int[] in = any.ints(2 * 4 * 33), out = new int[in.length];
        device.launch(Grid.of(2, 33), item -> {
            byte[] odd = item.sharedBytes(33);
            int[] cells = item.sharedInts(4 * 33);
            odd[item.localX()] = (byte) (32 - item.localX());
            Int4.load(in, 4 * item.globalX()).store(cells, 4 * item.localX());
            item.barrier();
            Int4.load(cells, 4 * odd[item.localX()]).store(out, 4 * item.globalX());
        });
        assertEach(out, i -> in[i / 132 * 132 + 4 * (32 - i % 132 / 4) + i % 4]);
    }

    @Test
    void wideAndPlainAccessesKeepTheirOrder() {
        int[] cells = any.ints(4 * N), alias = cells, order = any.permutation(N);
        same(i -> {
            int at = 4 * order[i];
            alias[at + 1] = i;
            Int4 before = Int4.load(cells, at);
            alias[at + 2] = -i;
            if (i % 3 != 0) new Int4(before.z(), Int4.load(cells, at).z(), before.y(), 7).store(cells, at);
            alias[at + 3] += before.w();
        });
    }

    @Test
    void anIndexThatIsNotAlignedIsRefused() {
        try (FloatArray floats = device.floats(64)) {
            Throwable thrown = assertThrowsExactly(
                    IllegalArgumentException.class,
                    () -> device.forEach(2, i -> Float4.load(floats, 6 * i).store(floats, 32 + 4 * i)));
            assertMentions(thrown, "Index 6", "multiple of 4");
        }
    }

    @Test
    void aStorePartlyOutsideTheArrayWritesNothing() {
        int[] cells = new int[7];
        for (int at : new int[] {4, -4, Integer.MAX_VALUE - 3}) {
            assertThrowsExactly(
                    ArrayIndexOutOfBoundsException.class,
                    () -> device.forEach(1, _ -> new Int4(1, 2, 3, 4).store(cells, at)));
        }
        assertEach(cells, _ -> 0);
    }
}
