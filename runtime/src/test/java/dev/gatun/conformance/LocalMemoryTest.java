package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Local arrays that are too long for registers. */
class LocalMemoryTest extends HostModelSuite {
    @Test
    void eachItemSortsAnArrayOfItsOwn() {
        int[] in = any.ints(200), out = new int[N];
        device.forEach(N, i -> {
            int[] own = new int[100];
            int count = i % 100 + 1;
            for (int k = 0; k < count; k++) {
                int at = k, value = in[k + i % 7];
                for (; at > 0 && own[at - 1] > value; at--) own[at] = own[at - 1];
                own[at] = value;
            }
            out[i] = own[count / 2] + own.length;
        });
        assertEach(
                out, i -> Arrays.stream(in, i % 7, i % 7 + i % 100 + 1).sorted().toArray()[(i % 100 + 1) / 2] + 100);
    }

    @Test
    void arraysOfEveryTypeAreApart() {
        long[] in = any.longs(N), out = new long[N];
        same(i -> {
            boolean[] z = new boolean[65];
            byte[] b = new byte[67];
            double[] d = new double[65];
            char[] c = new char[65];
            short[] s = new short[69];
            float[] f = new float[65];
            long[] l = new long[65];
            for (int k = i % 3; k < 65; k += 2) {
                long v = in[(i + k) % N];
                z[k] = v < 0;
                b[k] = (byte) v;
                d[k] = (double) v;
                c[k] = (char) v;
                s[k] = (short) v;
                f[k] = (float) v;
                l[k] = v;
            }
            int k = i % 65;
            out[i] = (z[k] ? 1 : 2) + b[k] + (long) d[64] + c[k] + s[64 - k] + (long) f[k] + l[0];
        });
    }

    @Test
    void anArrayMadeInALoopStartsAsZerosEachTime() {
        int[] out = new int[N];
        device.forEach(N, i -> {
            for (int round = 0; round <= i % 4; round++) {
                int[] own = new int[70];
                own[i % 70] += 1;
                out[i] += own[i % 70];
            }
        });
        assertEach(out, i -> 1 + i % 4);
    }

    @Test
    void anItemMayChooseAmongArraysAndSwapThem() {
        int[] in = any.ints(80), out = new int[N];
        same(i -> {
            int[] from = new int[80], to = new int[80];
            from[i % 80] = i;
            for (int round = 0; round < i % 5; round++) {
                for (int k = 0; k < 80; k++) to[k] = from[(k + 1) % 80] + k;
                int[] written = to;
                to = from;
                from = written;
            }
            out[i] = (i % 3 == 0 ? in : from)[i % 77];
        });
    }

    @Test
    void anArrayOfThirtyTwoKibibytesFits() {
        int[] out = new int[40];
        device.forEach(out.length, i -> {
            int[] own = new int[8192];
            own[8191 - i] = i;
            out[i] = own[8191 - i] + own[8190 - i];
        });
        assertEach(out, i -> i);
    }

    @Test
    void aBadIndexThrowsAsTheJvmDoes() {
        int[] out = new int[N];
        assertInstanceOf(ArrayIndexOutOfBoundsException.class, faults(N, i -> {
            int[] own = new int[N - 1];
            own[i] = i;
            out[i] = own[i / 2] + 1;
        }));
    }
}
