package dev.gatun.conformance;

import org.junit.jupiter.api.Test;

/** Each item of a range runs exactly once. Cells are added to, and spare cells follow, so that any excess shows. */
class RangeTest extends DeviceSuite {
    private static final int[] SIZES = {0, 1, 7, 8, 9, 255, 256, 257, 100_003};

    /** More rows than a CUDA grid of 8-row blocks can hold. */
    private static final int TALL = 65535 * 8 + 3;

    @Test
    void aLineOfAnySizeRunsEachItemOnce() {
        for (int n : SIZES) {
            int[] out = any.ints(n + 40);
            byte[] exact = any.bytes(n);
            same(n, i -> out[i] += i + 1);
            same(n, i -> exact[i]++);
        }
    }

    @Test
    void aLongLineOfAnySizeRunsEachItemOnce() {
        for (int n : SIZES) {
            long[] out = any.longs(n + 40);
            same(Launch.ofLong(n, i -> out[(int) i] += (i << 33) + i / 3 + 1));
        }
    }

    @Test
    void aPlaneOfAnyShapeRunsEachItemOnce() {
        int[][] shapes = {
            {0, 5},
            {5, 0},
            {1, 1},
            {1, 300},
            {300, 1},
            {3, 5},
            {7, 9},
            {8, 8},
            {9, 7},
            {33, 17},
            {257, 129},
            {1, TALL},
            {TALL, 1},
            {2, TALL}
        };
        for (int[] shape : shapes) {
            int w = shape[0], h = shape[1];
            int[] out = new int[(w + 1) * (h + 1)];
            same(Launch.of(w, h, (x, y) -> out[y * (w + 1) + x] += x * 1009 + y + 1));
        }
    }

    @Test
    void aVolumeOfAnyShapeRunsEachItemOnce() {
        int[][] shapes = {
            {0, 2, 2},
            {2, 0, 2},
            {2, 2, 0},
            {1, 1, 1},
            {3, 5, 7},
            {8, 1, 9},
            {1, 9, 8},
            {17, 3, 1},
            {35, 11, 13},
            {1, 1, TALL},
            {1, TALL, 1},
            {2, 1, 70_001}
        };
        for (int[] shape : shapes) {
            int w = shape[0], h = shape[1], d = shape[2];
            int[] out = new int[(w + 1) * (h + 1) * (d + 1)];
            same(Launch.of(w, h, d, (x, y, z) -> out[(z * (h + 1) + y) * (w + 1) + x] += x * 1009 + y * 31 + z + 1));
        }
    }

    @Test
    void planesTransposeAndTakeStencils() {
        int w = 37, h = 21;
        float[] in = any.floats(w * h), out = any.floats(w * h);
        same(Launch.of(w, h, (x, y) -> out[x * h + y] = in[y * w + x]));
        same(Launch.of(w, h, (x, y) -> {
            float sum = 0;
            for (int dy = -1; dy <= 1; dy++) {
                for (int dx = -1; dx <= 1; dx++) {
                    sum += in[Math.clamp(y + dy, 0, h - 1) * w + Math.clamp(x + dx, 0, w - 1)];
                }
            }
            out[y * w + x] = sum;
        }));
        same(Launch.of(w, h, (x, y) -> {
            if (x == 0 || y == 0 || x == w - 1 || y == h - 1) return;
            out[y * w + x] = in[y * w + x - 1] + in[y * w + x + 1] - in[(y - 1) * w + x] - in[(y + 1) * w + x];
        }));
    }

    @Test
    void loopsAndBranchesDependOnOneCoordinate() {
        int[] out = any.ints(5 * 6 * 7);
        same(Launch.of(5, 6, 7, (x, y, z) -> {
            int r = x;
            for (int j = 0; j < y; j++) r = r * 3 + z;
            if (z % 2 == 0) r = -r;
            out[(z * 6 + y) * 5 + x] = r;
        }));
    }

    @Test
    void theIndexKeepsItsMeaningThroughOverflowAndDivision() {
        long[] out = any.longs(N);
        for (int k : new int[] {1, 7, -5, Integer.MAX_VALUE - 100, Integer.MIN_VALUE + 100}) {
            same(i -> out[i] += (long) (i + k) + (i - k) / 7 + (i + k) % 8 + (i + k < k ? 1 : 0));
            same(i -> out[i] += (i + k) / k + i % k + Math.abs(i * k) / 3 + ((i - k) >>> 1) + (short) (i + k) + 1);
        }
    }
}
