package dev.gatun.conformance;

import java.io.Serializable;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Each case runs with conditions that diverge between items, that agree by chance, and that are known to agree. */
class ControlFlowTest extends DeviceSuite {
    /** A result from the item's index and two numbers from 0 to 15, of which k is always captured. */
    private interface Flow extends Serializable {
        int at(int i, int v, int k);
    }

    private void flows(Flow flow) {
        int[] mixed = Arrays.stream(any.permutation(N)).map(v -> v & 15).toArray();
        int[] inRuns =
                Arrays.stream(any.permutation(N)).sorted().map(v -> v / 19).toArray();
        for (int k : new int[] {0, 1, 2, 5, 15}) {
            int[] a = any.ints(N), b = any.ints(N);
            for (int[] v : new int[][] {mixed, inRuns}) same(i -> a[i] += 1 + flow.at(i, v[i], k));
            int u = (k * 7 + 3) & 15;
            same(i -> b[i] = flow.at(i, u, k));
        }
    }

    @Test
    void branchesNestAndJoin() {
        flows((i, v, k) -> {
            int r = i, s = k;
            if (v > 7) {
                if (k > 1) r += v;
                else if (v % 2 == 0) s = -v;
                r *= 3;
            } else if (k == 0 || v == k) {
                s = 9;
            }
            return r * 31 + s;
        });
        flows((i, v, k) -> v < 4 ? (k < 2 ? 1 : 2) : v < 9 ? (i < 100 ? k : v) : 5);
    }

    @Test
    void shortCircuitsSkipTheirSideEffects() {
        flows((i, v, k) -> {
            int r = i;
            boolean b = (v > 3 && r++ % 2 == 0) || (k > 1 && (r += 10) > 100) || !(v != 0 && 30 / v > r--);
            return b ? r : -r;
        });
    }

    @Test
    void valuesOnTheOperandStackCrossBranches() {
        flows((i, v, k) -> (int) (i * 3L + (v > 5 ? 2.5 * (k > 1 ? v : i) : 1L << (v == k ? 9 : v)) - k));
    }

    @Test
    void everyLoopFormRunsItsOwnNumberOfTrips() {
        flows((i, v, k) -> {
            int r = i;
            for (int j = 0; j < v; j++) r = r * 3 + j;
            for (int j = v; j >= k; j -= 2) r ^= j << 4;
            for (long j = 1; j < v * 100L; j *= 3) r += (int) j;
            for (float f = 0; f < v; f += 0.75f) r += (int) f;
            for (byte b = (byte) (120 + v); b > 0; b++) r += b;
            int w = v;
            while (w-- > k) r += w;
            do r = r * 5 + w;
            while (++w < v);
            return r + w;
        });
    }

    @Test
    void aValueLeavesALoopAsItWasWhenItsItemLeft() {
        flows((i, v, k) -> {
            int j = 0, previous = -1;
            long scaled = 0;
            double half = 1;
            boolean odd = false;
            while (j != v) {
                previous = j++;
                scaled = ((long) j * k) << 33;
                half /= 2;
                odd = !odd;
            }
            return j + 17 * previous + (int) (scaled >> 25) + (int) (half * 0x1p20) + (odd ? 1 << 24 : 0);
        });
    }

    @Test
    void aCounterThatLeftADivergentLoopIsNoLongerUniform() {
        int[] table = any.ints(N + 40);
        flows((i, v, k) -> {
            int j = k;
            while (j * j < v * 20) j++;
            int r = table[j] + table[i + j];
            if (j > 8) r++;
            for (int m = 0; m < j; m++) r += table[m];
            return r;
        });
    }

    @Test
    void loopVariablesSwapAndRotate() {
        flows((i, v, k) -> {
            int a = i, b = k, c = 7;
            for (int j = 0; j < v; j++) {
                int t = a;
                a = b;
                b = c;
                c = t;
            }
            return a * 961 + b * 31 + c;
        });
    }

    @Test
    void breakAndContinueMixWithUniformExits() {
        flows((i, v, k) -> {
            int r = i, j = 0;
            for (; j < 20; j++) {
                if ((j + v) % 3 == 0) continue;
                if (j == k + 3) break;
                r = r * 7 + j;
                if (j > v) break;
                if (j % 4 == k) continue;
                r++;
            }
            return r * 31 + j;
        });
    }

    @Test
    void labelsLeaveAndContinueOuterLoops() {
        flows((i, v, k) -> {
            int r = i, x, y = -1;
            outer:
            for (x = 0; x < k + 2; x++) {
                middle:
                for (y = 0; y < v; y++) {
                    for (int z = 0; ; z++) {
                        r = r * 3 + z;
                        if ((r & 31) == 0) break outer;
                        if ((r & 7) == 1) continue outer;
                        if (z > y) continue middle;
                        if (z == 4) break middle;
                    }
                }
                r ^= 0x55;
            }
            return r + 100 * x + y;
        });
    }

    @Test
    @SuppressWarnings("LabelledBreakTarget")
    void aLabelledBlockIsLeftFromInsideALoop() {
        flows((i, v, k) -> {
            int r = i;
            found:
            {
                if (v == k) break found;
                for (int j = 0; j < v; j++) if ((r += j) % 5 == 0) break found;
                r = -r;
            }
            return r;
        });
    }

    @Test
    void loopsShareAHeader() {
        flows((i, v, k) -> {
            int r = i, n = v + k;
            do {
                do {
                    while (n > 20) n -= 3;
                    r = r * 3 + n;
                } while (--n % 3 > 0);
                r++;
            } while (n > 0);
            return r;
        });
    }

    @Test
    @SuppressWarnings({"fallthrough", "FallThrough", "StatementSwitchToExpressionSwitch"})
    void switchesFallThroughAndContinue() {
        flows((i, v, k) -> {
            int r = i;
            for (int j = 0; j <= k; j++) {
                switch (v + j) {
                    case 0:
                        r += 5;
                    case 1:
                    case 2:
                        r *= 3;
                        break;
                    default:
                        r ^= 0x70;
                    case 4:
                        if (i % 2 == 0) continue;
                    case 7:
                        r -= j;
                        break;
                    case 8:
                        return r;
                }
                r++;
            }
            return -r;
        });
    }

    @Test
    void sparseAndNestedSwitchesYieldValues() {
        flows((i, v, k) -> i
                + switch (v << 28 | v) {
                    case 0 -> 1;
                    case 0x10000001, 0x90000009 ->
                        switch ((char) ('a' + k)) {
                            case 'a' -> 20;
                            case 'c', 'p' -> 30;
                            default -> 40;
                        };
                    case 0xf000000f -> {
                        if (i % 3 == 0) yield 50;
                        yield 60 + k;
                    }
                    default -> -v;
                });
        flows((i, v, k) -> switch (Integer.MAX_VALUE - 7 + v) {
            case Integer.MIN_VALUE -> i;
            case Integer.MIN_VALUE + 1 -> k;
            case Integer.MIN_VALUE + 2 -> 3;
            default -> 4;
        });
    }

    @Test
    void returnsLeaveNestedLoops() {
        flows((i, v, k) -> {
            if (v == 0) return -1;
            for (int x = 0; x < v; x++) {
                if (x == k + 6) return 1000 + x;
                for (int y = x; y < 9; y++) if ((x * y + i) % 17 == 0) return 16 * x + y;
            }
            while (true) if (++v > 18) return v + i;
        });
    }

    @Test
    void anItemThatReturnedStoresNoMore() {
        int[] v = any.ints(N), out = any.ints(3 * N);
        same(i -> {
            out[i] = 1;
            if (v[i] < 0) return;
            for (int j = 0; j < 5; j++) {
                out[N + i] += j;
                if ((v[i] >> j & 3) == 0) return;
            }
            out[2 * N + i] = 3;
        });
    }

    @Test
    void constantLoopsOfEveryLengthRunWhole() {
        flows((i, v, k) -> {
            int r = i;
            for (int j = 3; j < 3; j++) r = 0;
            for (int j = 0; j < 1; j++) r += v;
            for (int y = -1; y <= 1; y++) for (int x = -1; x <= y; x++) if (x != 0 || y != 0) r = r * 3 + x * v + y;
            for (int j = 10; j > 0; j -= 3) r = r * 5 + j;
            for (int j = 0; j < 8; j++)
                if (j == v) break;
                else r += j * k;
            for (int j = Integer.MAX_VALUE - 2; j > 0; j++) r ^= j;
            for (int j = 1; j != 0; j <<= 1) r += r & j;
            for (int j = 0; j < 203; j++) r = r * 3 + j;
            return r;
        });
    }

    @Test
    void codeThatNoItemReachesCannotFaultOrSpin() {
        int[] one = {5};
        flows((i, v, k) -> {
            int r = i;
            for (int j = 0; j < v; j++) if (k != 0) r += 100 / k;
            for (int j = k; j < 1; j++) r += one[k];
            if (v > 15) r += one[k + 1] / (k - k % 16);
            if (v > 15) while (k < 16) r++;
            return r;
        });
    }

    @Test
    void tripCountsMayDifferByThousands() {
        int[] steps = any.ints(N);
        same(i -> {
            int count = 0;
            for (long n = i + 1L; n != 1; count++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
            for (int j = 0; j < (i == 77 ? 5000 : 0); j++) count += j;
            steps[i] = count;
        });
    }

    @Test
    void aMaskOfOneWidthGuardsValuesOfAnother() {
        double[] d = any.doubles(N);
        long[] l = any.longs(N);
        byte[] b = any.bytes(N);
        float[] f = any.floats(N);
        same(i -> {
            if (d[i] > 0) b[i]++;
            if (b[i] < 0 && l[i] > 0) f[i] = -f[i];
            else d[i] = l[i];
            for (int j = 0; j < 6 && f[i] < d[i]; j++) l[i] += b[i];
        });
    }
}
