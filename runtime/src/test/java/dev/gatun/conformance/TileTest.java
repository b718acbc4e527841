package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.gatun.BFloat16Array;
import dev.gatun.Constant;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.Fragment;
import dev.gatun.Grid;
import dev.gatun.GroupKernel;
import dev.gatun.HalfArray;
import dev.gatun.IntArray;
import dev.gatun.KernelCompileException;
import dev.gatun.KernelOption;
import dev.gatun.LongArray;
import dev.gatun.TestDevices;
import dev.gatun.Tile;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tiles, fragments and asynchronous copies. The elements are small integers, so a product is exact in any order. */
class TileTest extends HostModelSuite {
    record Shape(int items, int rows, int columns, int depth, boolean leftTransposed, boolean rightTransposed) {}

    private static float[] small(int length, int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[length];
        for (int k = 0; k < length; k++) values[k] = random.nextInt(-7, 8);
        return values;
    }

    private static float[] product(Shape shape, int m, int n, int k, float[] a, float[] b) {
        float[] c = new float[m * n];
        for (int at = 0; at < c.length; at++) {
            int i = at / n;
            int j = at % n;
            for (int p = 0; p < k; p++)
                c[at] += a[shape.leftTransposed ? p * m + i : i * k + p]
                        * b[shape.rightTransposed ? j * k + p : p * n + j];
        }
        return c;
    }

    /** The last tiles are short in every direction, and a source that starts at an odd element cannot be copied asynchronously. */
    private void multiplies(Shape given, int m, int n, int k, int skipped, boolean mayFault) {
        float[] left = small(m * k + skipped, 1);
        float[] right = small(k * n, 2);
        Constant<Shape> constant = Constant.of(given);
        Constant<Boolean> risky = Constant.of(mayFault);
        Constant<Integer> stages = Constant.of(k > given.depth ? 2 : 1);
        try (BFloat16Array whole = device.bfloat16s(left);
                BFloat16Array b = device.bfloat16s(right);
                FloatArray c = device.floats((long) m * n);
                IntArray places = device.ints(given.items)) {
            BFloat16Array a = whole.slice(skipped, (long) m * k);
            device.launch(
                    Grid.of(Math.ceilDiv(n, given.columns), Math.ceilDiv(m, given.rows), given.items, 1), item -> {
                        Shape s = constant.get();
                        Tile first = item.sharedBFloat16Tile(
                                s.leftTransposed ? s.depth : s.rows, s.leftTransposed ? s.rows : s.depth, stages.get());
                        Tile second = item.sharedBFloat16Tile(
                                s.rightTransposed ? s.columns : s.depth,
                                s.rightTransposed ? s.depth : s.columns,
                                stages.get());
                        Fragment sums = item.fragment(s.rows, s.columns);
                        int row = item.groupY() * s.rows + (risky.get() ? places.get(places.get(item.localX())) : 0);
                        int column = item.groupX() * s.columns;
                        for (int p = 0; p < k; p += s.depth) {
                            Tile x = first.stage(p / s.depth % 2);
                            Tile y = second.stage(p / s.depth % 2);
                            if (s.leftTransposed) x.load(a, (long) p * m + row, m, k - p, m - row);
                            else x.load(a, (long) row * k + p, k, m - row, k - p);
                            if (s.rightTransposed) y.load(b, (long) column * k + p, k, n - column, k - p);
                            else y.load(b, (long) p * n + column, n, k - p, n - column);
                            item.commitCopies();
                            item.awaitCopies(0);
                            sums.multiplyAdd(
                                    s.leftTransposed ? x.transposed() : x, s.rightTransposed ? y.transposed() : y);
                        }
                        sums.store(c, (long) row * n + column, n, m - row, n - column);
                    });
            assertArrayEquals(
                    product(given, m, n, k, Arrays.copyOfRange(left, skipped, left.length), right), c.toArray());
        }
    }

    List<Arguments> orientations() {
        return TestDevices.sample(
                deviceName,
                List.of(
                        arguments(false, false),
                        arguments(false, true),
                        arguments(true, false),
                        arguments(true, true)));
    }

    List<Arguments> orientationsAndChecks() {
        return TestDevices.sample(
                deviceName,
                List.of(
                        arguments(false, false, false),
                        arguments(true, true, false),
                        arguments(false, false, true),
                        arguments(false, true, true),
                        arguments(true, false, true),
                        arguments(true, true, true)));
    }

    @ParameterizedTest
    @MethodSource("orientations")
    void eitherFactorMayBeTransposed(boolean left, boolean right) {
        multiplies(new Shape(128, 64, 64, 64, left, right), 72, 80, 136, 0, false);
    }

    /** On a GPU, a check that only some items could fail makes each warp multiply by itself. */
    @ParameterizedTest
    @MethodSource("orientationsAndChecks")
    void tilesMayHaveSeveralPanelsAndItemsSeveralBands(boolean left, boolean right, boolean mayFault) {
        // Intel's GPUs have less than 64 KiB to share.
        int depth = deviceName.startsWith("ze") ? 64 : 128;
        multiplies(new Shape(left ? 256 : 128, 128, 128, depth, left, right), 128, 136, depth, 0, mayFault);
    }

    @Test
    void sourcesNeedNotBeAligned() {
        multiplies(new Shape(128, 64, 16, 64, false, true), 67, 21, 72, 1, false);
        multiplies(new Shape(128, 64, 16, 64, false, true), 3, 5, 67, 0, false);
    }

    @Test
    void elementsOfTilesAndFragmentsAreReachedByRowAndColumn() {
        float[] out = new float[64 * 64];
        device.launch(Grid.of(1, 128), item -> {
            int[] before = item.sharedInts(3);
            Tile left = item.sharedHalfTile(64, 64, 1);
            Tile right = item.sharedHalfTile(64, 64, 1).transposed();
            for (int k = item.localX(); k < 64 * 64; k += 128)
                left.set(k >> 6 & 63, k & 63, k % 1000 + 0.25f * before[0]);
            if (item.localX() < 64) right.set(item.localX(), (item.localX() + 1) & 63, 2);
            Fragment sums = item.fragment(64, 64);
            sums.update((row, column, zero) -> zero + row - column);
            sums.multiplyAdd(left, right);
            sums.multiplyAdd(left, right);
            sums.forEach((row, column, sum) ->
                    out[row * 64 + column] += sum + left.transposed().get(column, row));
        });
        for (int k = 0; k < out.length; k++)
            assertEquals(k / 64 - k % 64 + 4 * (((k & -64) | ((k - 1) & 63)) % 1000) + k % 1000, out[k]);
    }

    @Test
    void copiesArriveInBatches() {
        int[] ints = any.ints(1 + 8 * 64);
        double[] doubles = any.doubles(2 * 64);
        int[] intsOut = new int[8 * 64];
        double[] doublesOut = new double[doubles.length];
        try (IntArray source = device.ints(ints);
                DoubleArray wide = device.doubles(doubles)) {
            device.launch(Grid.of(1, 64), item -> {
                int[] staged = item.sharedInts(8 * 64);
                double[] stagedWide = item.sharedDoubles(2 * 64);
                int own = item.localX();
                item.copyAsync(source, 4L * own, staged, 4 * own);
                item.commitCopies();
                item.copyAsync(source, 257 + 4L * own, staged, 256 + 4 * own);
                item.copyAsync(wide, 2L * own, stagedWide, 2 * own);
                item.commitCopies();
                item.awaitCopies(1);
                item.barrier();
                for (int k = own; k < 256; k += 64) intsOut[k] = staged[255 - k];
                item.awaitCopies(0);
                item.barrier();
                for (int k = own; k < 256; k += 64) intsOut[256 + k] = staged[511 - k];
                for (int k = own; k < 128; k += 64) doublesOut[k] = stagedWide[k];
            });
        }
        for (int k = 0; k < 256; k++) {
            assertEquals(ints[255 - k], intsOut[k]);
            assertEquals(ints[512 - k], intsOut[256 + k]);
        }
        assertArrayEquals(doubles, doublesOut);
    }

    @Test
    void aCopyMayGoToAnyArray() {
        try (FloatArray floats = device.floats(new float[] {1, 2, 3, 4});
                LongArray longs = device.longs(new long[] {5, 6})) {
            float[] out = new float[8];
            device.launch(Grid.of(1, 1), item -> {
                long[] own = new long[2];
                item.copyAsync(floats, 0, out, 4);
                item.copyAsync(longs, 0, own, 0);
                item.commitCopies();
                item.awaitCopies(0);
                out[0] = own[1];
            });
            assertArrayEquals(new float[] {6, 0, 0, 0, 1, 2, 3, 4}, out);
        }
    }

    private void fails(Class<? extends RuntimeException> type, String part, GroupKernel kernel) {
        String message = assertThrowsExactly(
                        type, () -> device.launch(Grid.of(1, 128), kernel, KernelOption.UNCHECKED_INDEXING))
                .getMessage();
        assertTrue(message.contains(part), message);
    }

    @Test
    void misuseIsThrownWithItsNumbers() {
        fails(IllegalArgumentException.class, "2 stages of 64 x 48", item -> item.sharedHalfTile(64, 48, 2));
        fails(
                IllegalArgumentException.class,
                "128 items cannot hold a matrix of 128 x 256",
                item -> item.fragment(128, 256));
        fails(
                IllegalArgumentException.class,
                "64 x 64 and 16 x 64",
                item -> item.fragment(64, 64)
                        .multiplyAdd(item.sharedHalfTile(64, 64, 1), item.sharedHalfTile(16, 64, 1)));
        fails(
                IllegalArgumentException.class,
                "bfloat16s",
                item -> item.fragment(64, 64)
                        .multiplyAdd(item.sharedHalfTile(64, 64, 1), item.sharedBFloat16Tile(64, 64, 1)));
        fails(
                IndexOutOfBoundsException.class,
                "Index 2",
                item -> item.sharedHalfTile(16, 64, 2).stage(2));
        fails(
                IndexOutOfBoundsException.class,
                "Index 16",
                item -> item.sharedHalfTile(16, 64, 2).set(16, 0, 1));
        try (HalfArray halves = device.halves(16 * 64);
                FloatArray floats = device.floats(8)) {
            fails(
                    IndexOutOfBoundsException.class,
                    "length 1024",
                    item -> item.sharedHalfTile(16, 64, 1).load(halves, 8, 64, 16, 64));
            fails(
                    IndexOutOfBoundsException.class,
                    "length 1024",
                    item -> item.sharedHalfTile(16, 64, 1).load(halves, 64, -64, 2, 64));
            fails(
                    IllegalArgumentException.class,
                    "own kind",
                    item -> item.sharedBFloat16Tile(16, 64, 1).load(halves, 0, 64, 16, 64));
            fails(
                    IndexOutOfBoundsException.class,
                    "length 8",
                    item -> item.copyAsync(floats, 8, item.sharedFloats(4), 0));
            fails(
                    IndexOutOfBoundsException.class,
                    "length 4",
                    item -> item.copyAsync(floats, 0, item.sharedFloats(4), 4));
            fails(
                    IllegalArgumentException.class,
                    "Index 2",
                    item -> item.copyAsync(floats, 0, item.sharedFloats(8), 2));
        }
    }

    @Test
    void aProductThatSomeItemsMissEndsTheLaunch() {
        fails(IllegalStateException.class, "Only some items", item -> {
            Tile tile = item.sharedHalfTile(64, 64, 1);
            if (item.localX() != 77) item.fragment(64, 64).multiplyAdd(tile, tile);
        });
        fails(ArithmeticException.class, "zero", item -> {
            Tile tile = item.sharedHalfTile(64, 64, 1);
            tile.set(1, 64 / (item.localX() - 77) & 63, 0);
            item.fragment(64, 64).multiplyAdd(tile, tile);
        });
    }

    @Test
    void sizesMustBeConstants() {
        int rows = new int[64].length;
        GroupKernel kernel = item -> item.sharedHalfTile(rows, 64, 1);
        if (deviceName.equals("jvm")) assertDoesNotThrow(() -> device.launch(Grid.of(1, 128), kernel));
        else fails(KernelCompileException.class, "capture the number as a Constant", kernel);
    }
}
