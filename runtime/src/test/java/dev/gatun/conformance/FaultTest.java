package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.ByteArray;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.IndexKernel;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.ShortArray;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** Each {@code faults} compares the exception's class and message, and every item's effects, with the JVM's. */
class FaultTest extends DeviceSuite {
    private static final int[] BAD_INDEXES = {-1, 20, 21, 1 << 28, 1 << 29, 1 << 30, 0x7fffffff, 0x80000000};

    private static final class BadItem extends RuntimeException {
        private static final long serialVersionUID = 1;

        final int item;

        BadItem(int item, double value) {
            super("item " + item + " has " + value);
            this.item = item;
        }
    }

    private record Limit(String name, int most) {}

    @Test
    void aJavaArrayNamesTheIndexAndTheLength() {
        int[] a = new int[5];
        Throwable thrown =
                assertThrowsExactly(ArrayIndexOutOfBoundsException.class, () -> device.forEach(6, i -> a[i] = 1));
        assertEquals("Index 5 out of bounds for length 5", thrown.getMessage());
    }

    @Test
    void aDeviceArrayNamesTheIndexAndTheLength() {
        IntArray a = device.ints(5);
        Throwable thrown =
                assertThrowsExactly(IndexOutOfBoundsException.class, () -> device.forEach(6, i -> a.set(i, 1)));
        assertEquals("Index 5 out of bounds for length 5", thrown.getMessage());
    }

    @Test
    void everyJavaArrayTypeChecksLoadsAndStores() {
        boolean[] z = any.booleans(20);
        byte[] b = any.bytes(20);
        short[] s = any.shorts(20);
        char[] c = any.chars(20);
        int[] n = any.ints(20);
        long[] l = any.longs(20), out = any.longs(20);
        float[] f = any.floats(20);
        double[] d = any.doubles(20);
        for (int bad : BAD_INDEXES) {
            for (int access = 0; access < 16; access++) {
                int chosen = access;
                faults(20, i -> {
                    int at = i == 11 ? bad : i;
                    switch (chosen) {
                        case 0 -> out[i] = z[at] ? 1 : 2;
                        case 1 -> out[i] = b[at];
                        case 2 -> out[i] = s[at];
                        case 3 -> out[i] = c[at];
                        case 4 -> out[i] = n[at];
                        case 5 -> out[i] = l[at];
                        case 6 -> out[i] = (long) f[at];
                        case 7 -> out[i] = (long) d[at];
                        case 8 -> z[at] = bad < i;
                        case 9 -> b[at] = (byte) (bad + i);
                        case 10 -> s[at] = (short) (bad + i);
                        case 11 -> c[at] = (char) (bad + i);
                        case 12 -> n[at] = bad + i;
                        case 13 -> l[at] = (long) bad - i;
                        case 14 -> f[at] = bad;
                        default -> d[at] = bad;
                    }
                });
            }
        }
    }

    @Test
    void everyDeviceArrayTypeChecksAllBitsOfALongIndex() {
        ByteArray b = device.bytes(any.bytes(9));
        ShortArray s = device.shorts(any.shorts(9));
        IntArray n = device.ints(any.ints(9));
        LongArray l = device.longs(any.longs(9));
        FloatArray f = device.floats(any.floats(9));
        DoubleArray d = device.doubles(any.doubles(9));
        long[] out = any.longs(9);
        for (long bad : new long[] {-1, 9, 1L << 32, (1L << 32) + 3, 1L << 61, Long.MAX_VALUE, Long.MIN_VALUE}) {
            for (int access = 0; access < 12; access++) {
                int chosen = access;
                faults(9, i -> {
                    long at = i == 3 ? bad : i;
                    switch (chosen) {
                        case 0 -> out[i] = b.get(at);
                        case 1 -> out[i] = s.get(at);
                        case 2 -> out[i] = n.get(at);
                        case 3 -> out[i] = l.get(at);
                        case 4 -> out[i] = (long) f.get(at);
                        case 5 -> out[i] = (long) d.get(at);
                        case 6 -> b.set(at, (byte) (bad + i));
                        case 7 -> s.set(at, (short) (bad + i));
                        case 8 -> n.set(at, (int) bad + i);
                        case 9 -> l.set(at, bad + i);
                        case 10 -> f.set(at, (float) bad);
                        default -> d.set(at, (double) bad);
                    }
                });
            }
        }
    }

    @Test
    void uniformAndConsecutiveIndexesAreCheckedAtTheExtremes() {
        int[] a = any.ints(20), out = any.ints(20);
        IntArray onDevice = device.ints(any.ints(20));
        for (int bad : BAD_INDEXES) {
            faults(20, i -> out[i] = a[bad]);
            faults(20, i -> a[bad] = i);
            faults(20, i -> out[i] = a[i + bad]);
            faults(20, i -> a[i + bad] = i);
            faults(20, i -> out[i] = a[bad - i]);
            faults(20, i -> out[i] = onDevice.get(i + bad));
            faults(20, i -> onDevice.set(bad, i));
        }
    }

    @Test
    void anEmptyArrayHasNoElementZero() {
        int[] none = {}, out = any.ints(9);
        IntArray empty = device.ints(0);
        faults(9, i -> out[i] = none[0]);
        faults(9, i -> none[i] = 1);
        faults(9, i -> out[i] = empty.get(i));
    }

    @Test
    void aChosenArrayIsCheckedAgainstItsOwnLength() {
        int[] shorter = any.ints(10), longer = any.ints(20);
        faults(20, i -> (i % 7 == 0 ? shorter : longer)[i]++);
    }

    @Test
    void aLoadThatNothingUsesStillFaults() {
        int[] a = any.ints(8), out = any.ints(9);
        faults(9, i -> out[i] = first(i, a[i]));
        faults(9, i -> out[i] = first(i, 5 / (i - 4)));
    }

    @SuppressWarnings("UnusedVariable")
    private static int first(int a, int ignored) {
        return a;
    }

    @Test
    void nullsThrowOnlyWhereTheyAreUsed() {
        int[] a = any.ints(N), out = any.ints(N), missing = null;
        IntArray absent = null;
        Limit limit = new Limit("depth", 3), none = null;
        faults(N, i -> out[i] = i == 100 ? missing[i] : i);
        faults(N, i -> missing[i] = out[i]++);
        faults(N, i -> out[i] = missing.length);
        faults(N, i -> out[i] = absent.get(i));
        faults(N, i -> out[i] = (i == 77 ? null : a)[i]);
        faults(N, i -> out[i] = (i == 77 ? none : limit).most());
        same(i -> out[i] = i < 0 ? missing[i] + none.most() : -i);
    }

    @Test
    void zeroDivisorsThrowInEveryForm() {
        int[] n = any.ints(N), divisors = any.permutation(N);
        long[] l = any.longs(N);
        int zero = divisors.length - N;
        assertEquals("/ by zero", faults(N, i -> n[i] /= divisors[i]).getMessage());
        faults(N, i -> n[i] %= divisors[i]);
        faults(N, i -> l[i] /= divisors[i]);
        faults(N, i -> l[i] %= i - 299);
        faults(N, i -> n[i] = i == 200 ? n[i] / zero : i);
        faults(N, i -> l[i] = i == 200 ? l[i] % zero : i);
    }

    @Test
    void ofTwoFaultsInAnItemTheFirstIsThrown() {
        int[] a = any.ints(4), b = any.ints(2), missing = null;
        int zero = a.length - 4;
        faults(1, i -> a[i + 9] = b[i + 5]);
        faults(1, i -> a[i + 9] += b[i + 5]);
        faults(1, i -> a[i + 9] = 1 / zero);
        faults(1, i -> a[i] = b[i + 5] / zero);
        faults(1, i -> a[i] = 1 / zero + b[i + 5]);
        faults(1, i -> missing[i] = b[i + 5]);
    }

    @Test
    void storesBeforeTheFaultAreCopiedBackAndThoseAfterItNeverHappen() {
        int[] before = new int[N], after = new int[N], a = new int[N];
        IntArray onDevice = device.ints(N);
        faults(N, i -> {
            before[i] = 1;
            onDevice.set(i, 1);
            int v = a[i == 123 ? -1 : i];
            after[i] = v + 1;
            before[i] = 2;
            onDevice.set(i, 2);
        });
        assertArrayEquals(new int[] {1, 1, 0}, new int[] {before[123], onDevice.get(123), after[123]});
    }

    @Test
    void allItemsMayFaultAtOnce() {
        int[] a = any.ints(1), out = any.ints(N);
        faults(N, i -> out[i] += ++out[i] + a[i + 1]);
        Throwable thrown = assertThrows(
                IllegalStateException.class,
                () -> device.forEach(200_000, i -> {
                    throw new IllegalStateException(i + " " + -i + " " + 3L * i);
                }));
        int item = Integer.parseInt(thrown.getMessage().split(" ", 2)[0]);
        assertEquals(item + " " + -item + " " + 3L * item, thrown.getMessage());
    }

    @Test
    void itemsFaultAtDifferentPlaces() {
        int[] a = any.ints(N), out = any.ints(N);
        faults(N, i -> {
            out[i] = 1;
            if (i % 8 == 1) out[i] = a[i + N];
            out[i] = 2;
            if (i % 8 == 2) out[i] /= i % 2;
            out[i] = 3;
            if (i % 8 == 3) throw new IllegalStateException("item " + i);
            out[i] = 4;
        });
    }

    @Test
    void aFaultInADivergentLoopKeepsTheEarlierTrips() {
        int[] a = any.ints(10), out = any.ints(N);
        faults(N, i -> {
            for (int j = 0; j < (i == 150 ? 20 : i % 10); j++) out[i] += a[j];
            out[i] ^= 1;
        });
        faults(N, i -> {
            for (int j = 0; j < i % 5; j++) for (int k = j; k < 6; k++) out[i] += 100 / (i - 40 * j - k - 50);
        });
        faults(N, i -> {
            for (int j = 0; j <= a.length; j++) out[i] += a[j];
        });
    }

    @Test
    void aLoopThatOnlyAFaultEndsIsEnded() {
        int[] a = any.ints(10), out = any.ints(20);
        faults(20, i -> {
            for (int j = i % 4; ; j++) out[i] += a[j];
        });
    }

    @Test
    void everyKindOfRangeReportsItsFault() {
        int[] out = any.ints(59);
        faults(Launch.of(10, 6, (x, y) -> out[y * 10 + x]++));
        faults(Launch.of(5, 4, 3, (x, y, z) -> out[(z * 4 + y) * 5 + x]++));
        faults(Launch.ofLong(60, i -> out[(int) i]++));
    }

    @Test
    void theLastItemOfALargeRangeIsHeard() {
        int[] out = new int[100_002];
        Throwable thrown =
                assertThrows(ArrayIndexOutOfBoundsException.class, () -> device.forEach(100_003, i -> out[i] = 1));
        assertEquals("Index 100002 out of bounds for length 100002", thrown.getMessage());
    }

    private void throwsAtOneItem(IndexKernel thrower) {
        int[] out = any.ints(N);
        faults(N, i -> {
            out[i]++;
            if (i == 205) thrower.run(i);
            out[i] *= 3;
        });
    }

    @Test
    void messagesAreBuiltFromValuesOfEveryType() {
        double[] d = any.doubles(N);
        long big = Long.MIN_VALUE + d.length;
        throwsAtOneItem(i -> {
            throw new IllegalArgumentException("bad " + i + " " + (byte) i + (short) -i + (char) i + (i > 3) + " "
                    + (big + i) + " " + i / 7f + " " + d[i] + " of " + d.length);
        });
    }

    @Test
    @SuppressWarnings("UnnecessaryStringBuilder")
    void messagesMayBeAbsentConstantOrFormatted() {
        float[] f = any.floats(N);
        throwsAtOneItem(_ -> {
            throw new UnsupportedOperationException();
        });
        throwsAtOneItem(_ -> {
            throw new Error("plain");
        });
        throwsAtOneItem(i -> {
            throw new IllegalStateException(String.format("%05d has %.2f", i, f[i]));
        });
        throwsAtOneItem(i -> {
            throw new IllegalStateException("%x".formatted(i) + Integer.toBinaryString(i));
        });
        throwsAtOneItem(i -> {
            throw new IllegalStateException(new StringBuilder("at ").append(i).toString());
        });
    }

    @Test
    void aMessageMayChooseItsWords() {
        for (int limit : new int[] {0, 1000}) {
            throwsAtOneItem(i -> {
                throw new IllegalStateException(i + " is too " + (i > limit ? "large" : "small"));
            });
            throwsAtOneItem(i -> {
                throw i > limit ? new IllegalStateException("large") : new ArithmeticException("small " + i);
            });
        }
    }

    @Test
    void aMessageMayQuoteCapturedObjects() {
        for (Limit limit : List.of(new Limit("depth", 3), new Limit("width", 4))) {
            String unit = limit.name() + "s";
            throwsAtOneItem(i -> {
                throw new IllegalStateException(limit.name() + " " + i + " " + unit + " exceeds " + limit);
            });
        }
    }

    @Test
    void aMessageShowsACellAsItWasAtTheThrow() {
        int[] a = any.ints(N);
        throwsAtOneItem(i -> {
            a[i] = 17;
            throw new IllegalStateException("found " + a[i]);
        });
        throwsAtOneItem(i -> {
            throw new IllegalStateException("found " + a[i + N]);
        });
    }

    @Test
    void aUsersExceptionKeepsItsFieldsAndCause() {
        Throwable thrown = faults(N, i -> {
            if (i == 9) throw new BadItem(i, i / 2.0);
        });
        assertEquals(9, ((BadItem) thrown).item);
        thrown = faults(N, i -> {
            if (i == 9) throw new IllegalStateException("outer", new IOException("inner " + i));
        });
        assertEquals("java.io.IOException: inner 9", thrown.getCause().toString());
    }

    private static BadItem badItem(int i) {
        return new BadItem(i, Math.sqrt(i));
    }

    @Test
    void aMethodMayMakeTheException() {
        throwsAtOneItem(i -> {
            throw badItem(i);
        });
    }

    @Test
    void assertionsThrowWhenTheyAreEnabled() {
        assertTrue(FaultTest.class.desiredAssertionStatus(), "run the tests with -ea");
        int[] out = any.ints(N);
        same(i -> {
            assert i < N : "never " + i;
            out[i]++;
        });
        throwsAtOneItem(i -> {
            assert i < 0;
        });
        throwsAtOneItem(i -> {
            assert i < 0 : i * 0.5;
        });
        throwsAtOneItem(i -> {
            assert i < 0 : "item " + i;
        });
    }

    private static int inner(int[] a, int i) {
        if (a.length == 0) throw new IllegalArgumentException("empty");
        int quotient = 100 / (i + 1 - a[0]);
        return quotient + a[i];
    }

    private static int outer(int[] a, int i) {
        int twice = inner(a, 0) * 2;
        return twice + inner(a, i);
    }

    @Test
    void theKernelsFramesTopTheStackTrace() {
        int[] out = new int[4];
        for (int[] a : new int[][] {{}, {1}, {4, 0, 0, 0}, {0, 0, 0}, null}) {
            IndexKernel kernel = i -> out[i] = outer(a, i);
            Throwable jvm = assertThrows(RuntimeException.class, () -> kernel.run(3));
            Throwable thrown = faults(4, kernel);
            assertEquals(places(jvm).subList(0, 3), places(thrown).subList(0, 3));
            if (deviceName.equals("jvm")) continue;
            assertTrue(
                    Arrays.stream(thrown.getStackTrace())
                            .anyMatch(frame -> frame.getMethodName().equals("theKernelsFramesTopTheStackTrace")),
                    "the caller's frames follow");
        }
    }

    @Test
    void aFaultInTheLibraryShowsTheKernelsLine() {
        IntArray a = device.ints(3);
        int[] out = new int[4];
        List<IndexKernel> kernels = List.of(
                i -> out[i] = a.get(i),
                i -> out[i] = Objects.checkIndex(i, 3),
                i -> out[i] = Math.addExact(i, Integer.MAX_VALUE - 2),
                i -> out[i] = Math.floorMod(7, i - 3));
        for (IndexKernel kernel : kernels) {
            Throwable jvm = assertThrows(RuntimeException.class, () -> kernel.run(3));
            assertEquals(firstOwnPlace(jvm), firstOwnPlace(faults(4, kernel)));
        }
    }

    private static List<String> places(Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace())
                .map(f -> f.getFileName() + ":" + f.getLineNumber() + " " + f.getClassName() + "." + f.getMethodName())
                .toList();
    }

    private static String firstOwnPlace(Throwable thrown) {
        return places(thrown).stream()
                .filter(place -> place.startsWith("FaultTest.java"))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void theDeviceAndTheKernelWorkAfterAFault() {
        IntArray a = device.ints(any.ints(20));
        IndexKernel kernel = i -> a.set(i, a.get(i) + 1);
        for (int round = 0; round < 3; round++) {
            faults(21 + round, kernel);
            same(20, kernel);
        }
    }
}
