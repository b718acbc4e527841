package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.Subgroup;

/**
 * The cooperative kernels that are measured. {@code groups.cu} has the same algorithms with the same sizes. Both write
 * each fused multiply-add out, and the matrices' size is a multiple of every tile.
 */
final class GroupKernels {
    static final int SUM_GROUP = 256;

    private static final int TILE = 32;

    private static final int BLOCK = 64;
    private static final int SIDE = 16;
    private static final int EACH = BLOCK / SIDE;

    private GroupKernels() {}

    /** The textbook product: one element to an item, and a tile of each factor in shared memory. */
    static void tiled(Device device, int n, FloatArray a, FloatArray b, FloatArray c) {
        device.launch(Grid.of(n / TILE, n / TILE, TILE, TILE), item -> {
            float[] tileOfA = item.sharedFloats(TILE * TILE);
            float[] tileOfB = item.sharedFloats(TILE * TILE);
            int x = item.localX();
            int y = item.localY();
            int row = item.globalY();
            int column = item.globalX();
            float sum = 0;
            for (int from = 0; from < n; from += TILE) {
                tileOfA[y * TILE + x] = a.get(row * n + from + x);
                tileOfB[y * TILE + x] = b.get((from + y) * n + column);
                item.barrier();
                for (int k = 0; k < TILE; k++) {
                    sum = Math.fma(tileOfA[y * TILE + k], tileOfB[k * TILE + x], sum);
                }
                item.barrier();
            }
            c.set(row * n + column, sum);
        });
    }

    /** The same with 4 x 4 elements to an item, whose sums stay in registers. */
    static void blocked(Device device, int n, FloatArray a, FloatArray b, FloatArray c) {
        device.launch(Grid.of(n / BLOCK, n / BLOCK, SIDE, SIDE), item -> {
            float[] tileOfA = item.sharedFloats(BLOCK * SIDE);
            float[] tileOfB = item.sharedFloats(SIDE * BLOCK);
            int x = item.localX();
            int y = item.localY();
            int row = item.groupY() * BLOCK + y;
            int column = item.groupX() * BLOCK + x;
            float[] sums = new float[EACH * EACH];
            for (int from = 0; from < n; from += SIDE) {
                for (int i = 0; i < EACH; i++) {
                    tileOfA[(y + i * SIDE) * SIDE + x] = a.get((row + i * SIDE) * n + from + x);
                    tileOfB[y * BLOCK + x + i * SIDE] = b.get((from + y) * n + column + i * SIDE);
                }
                item.barrier();
                for (int k = 0; k < SIDE; k++) {
                    for (int i = 0; i < EACH; i++) {
                        for (int j = 0; j < EACH; j++) {
                            float left = tileOfA[(y + i * SIDE) * SIDE + k];
                            sums[i * EACH + j] = Math.fma(left, tileOfB[k * BLOCK + x + j * SIDE], sums[i * EACH + j]);
                        }
                    }
                }
                item.barrier();
            }
            for (int i = 0; i < EACH; i++) {
                for (int j = 0; j < EACH; j++) {
                    c.set((row + i * SIDE) * n + column + j * SIDE, sums[i * EACH + j]);
                }
            }
        });
    }

    /** Each group sums {@code perItem} values for each of its items: in registers, over subgroups, then over those. */
    static void sum(Device device, int perItem, FloatArray values, FloatArray sums) {
        device.launch(Grid.of(sums.length(), SUM_GROUP), item -> {
            Subgroup subgroup = item.subgroup();
            float[] partial = item.sharedFloats(subgroup.count());
            int first = item.groupX() * SUM_GROUP * perItem + item.localX();
            float sum = 0;
            for (int k = 0; k < perItem; k++) {
                sum += values.get(first + k * SUM_GROUP);
            }
            sum = subgroup.sum(sum);
            if (subgroup.index() == 0) {
                partial[subgroup.id()] = sum;
            }
            item.barrier();
            if (subgroup.id() == 0) {
                float total = 0;
                for (int from = 0; from < subgroup.count(); from += subgroup.size()) {
                    if (from + subgroup.index() < subgroup.count()) {
                        total += partial[from + subgroup.index()];
                    }
                }
                total = subgroup.sum(total);
                if (subgroup.index() == 0) {
                    sums.set(item.groupX(), total);
                }
            }
        });
    }
}
