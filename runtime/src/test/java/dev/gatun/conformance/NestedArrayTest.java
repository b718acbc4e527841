package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.Device;
import dev.gatun.IntArray;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Captured arrays of arrays. */
@SuppressWarnings("ReferenceEquality") // Kernels compare identities.
class NestedArrayTest extends DeviceSuite {
    private float[][] matrix(int rows, int columns) {
        float[][] matrix = new float[rows][];
        for (int y = 0; y < rows; y++) matrix[y] = any.floats(columns);
        return matrix;
    }

    private static int[][] triangle(int rows) {
        int[][] triangle = new int[rows][];
        for (int y = 0; y < rows; y++)
            triangle[y] = IntStream.range(y, y + y % 23).toArray();
        return triangle;
    }

    @Test
    void matricesAreMultipliedAndTransposed() {
        for (int n : new int[] {19, 3}) {
            float[][] a = matrix(n, 7);
            float[][] b = matrix(7, 2 * n);
            float[][] c = new float[n][2 * n];
            same(Launch.of(2 * n, n, (x, y) -> {
                for (int k = 0; k < b.length; k++) c[y][x] += a[y][k] * b[k][x];
            }));
            float[][] turned = new float[2 * n][n];
            same(2 * n * n, i -> turned[i / n][i % n] = c[i % n][i / n]);
        }
    }

    @Test
    void jaggedRowsHaveTheirOwnLengths() {
        int[][] rows = triangle(N);
        long[] out = new long[N];
        same(i -> {
            for (int value : rows[i]) out[i] = 3 * out[i] + value;
            if (rows[i].length > 0) rows[i][rows[i].length - 1] = -i;
        });
        faults(N, i -> out[i] = rows[i][21]);
        faults(N, i -> out[i] = rows[i + 1].length);
    }

    @Test
    void rowsOfEveryTypeAreReadAndWritten() {
        boolean[][] flags = {any.booleans(N), new boolean[N]};
        byte[][] bytes = {any.bytes(N), new byte[N]};
        short[][] shorts = {any.shorts(N), new short[N]};
        char[][] chars = {any.chars(N), new char[N]};
        long[][] longs = {any.longs(N), new long[N]};
        double[][] doubles = {any.doubles(N), new double[N]};
        same(i -> {
            int from = i % 3 == 0 ? 1 : 0;
            flags[1 - from][i] = !flags[from][i];
            bytes[1 - from][i] = (byte) (bytes[from][i] + 1);
            shorts[1 - from][i] = (short) (shorts[from][i] >> 1);
            chars[1 - from][i] = (char) (chars[from][i] >> 1);
            longs[1 - from][i] = ~longs[from][i];
            doubles[1 - from][i] = doubles[from][i] + 1;
        });
    }

    @Test
    void arraysNestToAnyDepth() {
        int[][][][] cells = {{triangle(5), triangle(9)}, {}, {triangle(30)}};
        int[] out = new int[N];
        same(i -> {
            for (int[][] plane : cells[i % 3]) {
                for (int[] row : plane) out[i] += row.length == 0 ? 1 : row[i % row.length];
            }
        });
    }

    @Test
    void aRowMayBeNullInOneLaunchAndNotInAnother() {
        int[][] rows = triangle(N);
        int[] out = new int[N];
        for (int launch = 0; launch < 2; launch++) {
            same(i -> out[i] += rows[i] == null ? -1 : rows[i].length);
            rows[77] = null;
        }
        assertInstanceOf(NullPointerException.class, faults(N, i -> out[i] = rows[i].length));
        int[][] none = {};
        faults(N, i -> out[i] = none[0][i]);
    }

    @Test
    void aRowInSeveralPlacesIsOneArray() {
        int[] shared = new int[N];
        int[][] rows = {shared, new int[N], shared};
        int[][] others = {shared};
        same(i -> {
            rows[0][i] += i;
            rows[2][i] *= 3;
            shared[i] += others[0][i];
            rows[1][i] = rows[0][i] + (rows[i % 3] == shared ? 1 : 0) + (rows[i % 3] == others[0] ? 2 : 0);
        });
        int[] out = new int[N];
        same(i -> {
            shared[i] = -i;
            out[i] = others[0][i];
        });
        boolean[] flag = new boolean[N];
        boolean[][] flags = {new boolean[1], flag};
        same(i -> {
            flag[i] = i % 2 == 0;
            out[i] = flags[1][i] ? 1 : 2;
        });
    }

    @Test
    void rowsAreSwappedAndChosenLikeOtherArrays() {
        float[][] planes = matrix(2, N);
        float[] spare = any.floats(N);
        same(i -> {
            float[] from = planes[0];
            float[] to = i % 2 == 0 ? planes[1] : spare;
            for (int k = 0; k < i % 5; k++) {
                to[i] = from[i] + k;
                float[] next = to;
                to = from;
                from = next;
            }
        });
    }

    @Test
    void anArrayOfDeviceArraysIsHeldAndChecked() {
        try (IntArray first = device.ints(any.ints(N));
                IntArray second = device.ints(N + 5)) {
            IntArray[] layers = {first, second, first};
            same(i -> layers[i % 3].set(i, layers[0].get(i) + (int) layers[i % 3].length()));
            faults(N, i -> layers[2 - i / 300].set(i / 300 * 400 + i, 7));
            layers[2] = device.ints(1);
            layers[2].close();
            assertThrows(IllegalStateException.class, () -> device.forEach(1, i -> layers[i].set(0, 1)));
        }
    }

    @Test
    void launchesThatWriteOneRowTakeTurns() {
        int[] row = new int[N];
        int[][] rows = {new int[1], row};
        Device shared = device;
        List<Thread> threads = List.of(
                Thread.ofPlatform().start(() -> {
                    for (int k = 0; k < 40; k++) shared.forEach(N, i -> rows[1][i]++);
                }),
                Thread.ofPlatform().start(() -> {
                    for (int k = 0; k < 40; k++) shared.forEach(N, i -> row[i] += 100);
                }));
        assertDoesNotThrow(() -> {
            for (Thread thread : threads) thread.join();
        });
        assertArrayEquals(IntStream.generate(() -> 4040).limit(N).toArray(), row);
    }
}
