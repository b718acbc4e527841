package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.gatun.IndexKernel;
import dev.gatun.IntArray;
import org.junit.jupiter.api.Test;

/** Nothing that the compiler learnt from one launch of a lambda may mislead the next. */
class RelaunchTest extends DeviceSuite {
    private static int staticScale;
    private static double staticOffset;
    private static int[] staticTable;
    private static Step staticStep;

    private static final class Settings {
        boolean z;
        byte b;
        short s;
        char c;
        int n;
        long l;
        float f;
        double d;
        int[] table;
        Settings next;
    }

    private static class Step {
        int apply(int v) {
            return v + 1;
        }
    }

    private static final class Scale extends Step {
        final int by;

        Scale(int by) {
            this.by = by;
        }

        @Override
        int apply(int v) {
            return v * by;
        }
    }

    @Test
    void fieldsOfEveryTypeAreReadAtEachLaunch() {
        Settings o = new Settings();
        long[] out = any.longs(N);
        IndexKernel kernel =
                i -> out[i] = (o.z ? i : -i) + o.b * 3 + o.s * 5 + o.c * 7 + o.n + o.l + (long) (o.f + o.d);
        for (int round = 0; round < 8; round++) {
            o.z = round % 2 == 0;
            o.b = any.bytes(1)[0];
            o.s = any.shorts(1)[0];
            o.c = any.chars(1)[0];
            o.n = any.ints(1)[0];
            o.l = any.longs(1)[0];
            o.f = any.floats(1)[0];
            o.d = any.doubles(1)[0];
            same(kernel);
        }
    }

    @Test
    void fieldsMayComeToHoldOtherArraysAndObjects() {
        Settings o = new Settings();
        int[] out = any.ints(N);
        IndexKernel kernel = i -> out[i] += o.next == null ? o.table[i] : o.next.table[i] + o.next.n;
        for (int round = 0; round < 6; round++) {
            o.table = any.ints(N + round);
            o.next = round % 3 == 0 ? null : round % 3 == 1 ? o : new Settings();
            if (o.next != null) o.next.table = any.ints(N);
            o.n = round;
            same(kernel);
        }
        o.next.table = null;
        faults(N, kernel);
    }

    @Test
    void staticFieldsAreReadAtEachLaunch() {
        double[] out = any.doubles(N);
        for (int round = 0; round < 4; round++) {
            staticScale = round;
            staticOffset = round / 3.0;
            staticTable = any.ints(N + round);
            staticStep = round % 2 == 0 ? new Step() : new Scale(round);
            same(i -> out[i] = staticStep.apply(staticTable[i]) * staticScale + staticOffset + staticTable.length);
        }
    }

    @Test
    void anArrayInAStaticFieldIsWritten() {
        for (int round = 0; round < 2; round++) {
            staticTable = new int[] {round, round, round};
            device.forEach(2, i -> staticTable[i] += 10 + i);
            assertArrayEquals(new int[] {round + 10, round + 11, round}, staticTable);
        }
    }

    @Test
    void aCapturedObjectMayChangeItsClassOrBeNull() {
        int[] out = any.ints(N);
        for (Step step : new Step[] {new Step(), new Scale(3), null, new Scale(-5), new Step()}) {
            same(i -> out[i] = step == null ? -i : step.apply(i));
            Launch unguarded = Launch.of(N, i -> out[i] += step.apply(i));
            if (step == null) faults(unguarded);
            else same(unguarded);
        }
    }

    @Test
    void aCapturedArrayMayBecomeNull() {
        int[] out = any.ints(N);
        for (int[] a : new int[][] {any.ints(N), null, any.ints(N)}) {
            same(i -> out[i] = a == null ? i : a[i]);
            Oracle.check(device, Launch.of(N, i -> out[i] += a[i]));
        }
    }

    private static IndexKernel shifted(int[] in, int[] out, int scale, int offset) {
        return i -> out[i] += in[i * scale + offset];
    }

    @Test
    void aCheckThatOneLaunchProvedStillGuardsTheNext() {
        int[] in = any.ints(40), out = any.ints(40);
        same(40, shifted(in, out, 1, 0));
        faults(40, shifted(any.ints(39), out, 1, 0));
        faults(40, shifted(in, any.ints(39), 1, 0));
        faults(41, shifted(in, out, 1, 0));
        faults(40, shifted(in, out, 1, 1));
        faults(40, shifted(in, out, 1, -1));
        faults(40, shifted(new int[0], out, 0, 0));
        same(40, shifted(in, out, -1, 39));
        faults(40, shifted(in, out, -1, 38));
        same(20, shifted(in, out, 2, 1));
        faults(21, shifted(in, out, 2, 1));
        same(40, shifted(in, out, 1, 0));
    }

    @Test
    void indexArithmeticThatOverflowsIsNotProved() {
        int[] in = any.ints(40), out = any.ints(40);
        same(5, shifted(in, out, 1, 0));
        faults(5, shifted(in, out, 1 << 30, 0));
        faults(3, shifted(in, out, Integer.MIN_VALUE, 3));
        faults(3, shifted(in, out, Integer.MAX_VALUE, 2));
        faults(9, shifted(in, out, 1, Integer.MAX_VALUE - 3));
        for (int k : new int[] {0, Integer.MAX_VALUE - 3, Integer.MIN_VALUE}) {
            same(40, i -> out[i] += in[(i + k) - k]);
            Oracle.check(device, Launch.of(40, i -> out[i] += in[(i + k) % 40]));
            Oracle.check(device, Launch.of(40, i -> out[i] += in[Math.abs(i + k) % 40]));
            Oracle.check(device, Launch.of(40, i -> out[i] += in[Math.min(i + k, 39)]));
            Oracle.check(device, Launch.of(40, i -> out[i] += i + k < 40 ? in[i + k] : 1));
        }
    }

    @Test
    void loopBoundsThatGrowOrWrapAreCheckedAgain() {
        int[] in = any.ints(12), out = any.ints(20);
        int[][] loops = {{0, 11, 1}, {0, 12, 1}, {-1, 5, 1}, {1, 11, Integer.MAX_VALUE}, {3, 11, -1}, {2, 12, 3}};
        for (int[] loop : loops) {
            int from = loop[0], to = loop[1], step = loop[2];
            Oracle.check(device, Launch.of(20, i -> {
                for (int j = from; j <= to; j += step) out[i] += in[j];
            }));
            Oracle.check(device, Launch.of(20, i -> {
                for (int j = from; j <= to; j++) {
                    if (j == i) break;
                    out[i] += in[j];
                }
            }));
        }
    }

    @Test
    void aDivisorMayBecomeZeroOrMinusOne() {
        int[] a = any.ints(N), out = any.ints(N);
        a[3] = Integer.MIN_VALUE;
        for (int d : new int[] {7, 0, -1, 1, 0, Integer.MIN_VALUE}) {
            Oracle.check(device, Launch.of(N, i -> out[i] += a[i] / d + a[i] % d));
        }
    }

    @Test
    void eachOfManyArraysInTurnIsTooShort() {
        for (int mask = 0; mask < 16; mask++) {
            int[] a = any.ints(20 - (mask & 1)), b = any.ints(20 - (mask >> 1 & 1)), out = any.ints(20);
            IntArray c = device.ints(any.ints(20 - (mask >> 2 & 1))), d = device.ints(any.ints(20 - (mask >> 3)));
            Oracle.check(device, Launch.of(20, i -> out[i] = a[i] + b[i] + c.get(i) + d.get(i)));
        }
    }

    @Test
    void aPlaneMayOutgrowItsArrayInEitherDirection() {
        int[] in = any.ints(9 * 5), out = any.ints(16 * 16);
        for (int[] shape : new int[][] {{9, 5}, {10, 5}, {9, 6}, {9, 5}}) {
            Oracle.check(device, Launch.of(shape[0], shape[1], (x, y) -> out[y * 16 + x] += in[y * 9 + x]));
        }
    }

    @Test
    void theContentsOfAnIndexArrayAreNeverAssumed() {
        int[] index = any.permutation(N), in = any.ints(N), out = any.ints(N);
        IndexKernel kernel = i -> out[i] += in[index[i]] + in[index[0]];
        same(kernel);
        index[200] = N;
        faults(N, kernel);
        index[0] = -1;
        faults(N, kernel);
    }
}
