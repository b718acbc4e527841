package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Methods of the JDK that programs call without thinking, and the exceptions that name classes. */
class LibraryTest extends DeviceSuite {
    @Test
    void localArraysAreSorted() {
        float[] x = any.floats(N + 9);
        long[] y = any.longs(N + 70);
        float[] medians = new float[N];
        long[] ranked = new long[N];
        same(i -> {
            float[] window = Arrays.copyOfRange(x, i, i + 9);
            Arrays.sort(window);
            medians[i] = window[4];
            long[] many = Arrays.copyOfRange(y, i, i + 70);
            Arrays.sort(many, i % 5, 70 - i % 31);
            ranked[i] = many[i % 70];
        });
    }

    @Test
    void rangesOfEveryLengthAreSortedInCapturedArrays() {
        int n = 35;
        double[] doubles = any.doubles(n * n);
        byte[] bytes = any.bytes(n * n);
        char[] chars = any.chars(n * n);
        same(n, i -> {
            Arrays.sort(doubles, i * n, i * n + i);
            Arrays.sort(bytes, i * n, i * n + i);
            Arrays.sort(chars, i * n + i, i * n + n);
        });
    }

    @Test
    void aBadRangeIsTheJdksFault() {
        int[] cells = new int[8];
        for (int[] range : new int[][] {{5, 4}, {-1, 4}, {2, 9}})
            faults(1, i -> Arrays.sort(cells, range[0], range[1]));
    }

    @Test
    void arraysAreCompared() {
        float[] special = {0f, -0f, Float.NaN, 1f};
        float[] wanted = {0f, Float.NaN};
        byte[] text = new byte[N + 4];
        for (int k = 0; k < text.length; k++) text[k] = (byte) (k * k % 7 > 2 ? -1 : 1);
        int[] out = new int[4 * N];
        same(i -> {
            float[] pair = {special[i % 4], special[i / 4 % 4]};
            out[4 * i] = Arrays.equals(pair, wanted) ? 1 : 0;
            out[4 * i + 1] = Arrays.compare(pair, wanted);
            out[4 * i + 2] = Arrays.mismatch(text, i, i + 4, text, 0, 4);
            out[4 * i + 3] = Arrays.compareUnsigned(text, i, i + 4, text, 1, 4);
        });
    }

    private static OptionalInt factorOf(int n) {
        for (int k = 2; k * k <= n; k++) {
            if (n % k == 0) return OptionalInt.of(k);
        }
        return OptionalInt.empty();
    }

    @Test
    void optionalsMayBeEmpty() {
        int[] out = new int[N];
        same(i -> out[i] = factorOf(i).orElse(-1)
                + Optional.of(i).filter(k -> k % 3 == 0).map(k -> 1000 * k).orElse(7));
        faults(N, i -> out[i] = factorOf(i).orElseThrow());
    }

    @Test
    void eachItemMayHaveARandomGenerator() {
        double[] out = new double[N];
        same(i -> {
            SplittableRandom random = new SplittableRandom(42 + i);
            out[i] = random.nextDouble() + random.nextInt(i + 1);
        });
    }

    @Test
    void aFailedCastOrStoreNamesTheClass() {
        int[] out = new int[1];
        for (int k = 1; k < 3; k++) {
            int choice = k;
            faults(1, i -> out[i] = (Integer) oneOfThree(i + choice));
            faults(1, i -> {
                Object[] numbers = new Integer[1];
                numbers[i] = oneOfThree(i + choice);
            });
        }
    }

    private static Object oneOfThree(int choice) {
        if (choice == 0) return choice;
        if (choice == 1) return 1L;
        return 2f;
    }

    @Test
    void aTraceShowsNoStandIn() {
        int[] out = new int[1];
        StackTraceElement top =
                faults(1, i -> out[i] = Objects.checkIndex(i + 3, 2)).getStackTrace()[0];
        assertEquals(LibraryTest.class.getName(), top.getClassName());
        assertTrue(top.getMethodName().startsWith("lambda$"), top.toString());
    }
}
