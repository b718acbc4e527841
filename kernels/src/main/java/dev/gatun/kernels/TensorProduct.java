package dev.gatun.kernels;

import dev.gatun.BFloat16Array;
import dev.gatun.Constant;
import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.FloatArray;
import dev.gatun.Fragment;
import dev.gatun.Grid;
import dev.gatun.HalfArray;
import dev.gatun.LaunchTarget;
import dev.gatun.Tile;
import dev.gatun.WorkItem;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The product of 16-bit floats on tensor cores. A group has a block of the result as a {@link Fragment}, and its tiles' stages are a
 * ring: while one is multiplied, the copies for all the others are under way.
 */
record TensorProduct(Multiplication<?> call, Factor<?> a, Factor<?> b, Constant<Size> constant) {
    /** A block's rows and columns, its group's items, and the stages of its tiles. */
    record Size(int rows, int columns, int items, int stages) {
        boolean suits(Device device, Multiplication<?> call) {
            return stages * (rows + columns) * DEPTH * Short.BYTES <= device.maxSharedBytes()
                    && (rows <= 64 || call.fills(rows, columns));
        }

        @Override
        public String toString() {
            return rows + "x" + columns + " by " + items + " in " + stages;
        }
    }

    static final List<Size> SIZES = List.of(
            new Size(128, 256, 256, 4),
            new Size(128, 128, 256, 3),
            new Size(128, 128, 128, 3),
            new Size(256, 128, 256, 4),
            new Size(64, 64, 128, 3));

    private static final int DEPTH = 64;

    /** Rows that are a multiple of so many elements apart can be copied asynchronously. */
    private static final int ALIGNMENT = 8;

    static void run(LaunchTarget target, Multiplication<?> call, Constant<Size> constant) {
        Size size = constant.get();
        try (DeviceArray<?> forA = roomToAlign(target, call.a());
                DeviceArray<?> forB = roomToAlign(target, call.b())) {
            TensorProduct product =
                    new TensorProduct(call, aligned(target, call.a(), forA), aligned(target, call.b(), forB), constant);
            Grid grid = Grid.of(
                    Math.ceilDiv(call.columns(), size.columns), Math.ceilDiv(call.rows(), size.rows), size.items, 1);
            target.launch(grid, item -> product.block(item), Hardware.options(false));
        }
    }

    private static @Nullable DeviceArray<?> roomToAlign(LaunchTarget target, Factor<?> factor) {
        if (factor.stride() % ALIGNMENT == 0) return null;
        long length = factor.column().length() / factor.stride() * alignedStride(factor);
        return factor.column().array() instanceof HalfArray
                ? target.scratch(HalfArray.class, length)
                : target.scratch(BFloat16Array.class, length);
    }

    private static int alignedStride(Factor<?> factor) {
        return Math.ceilDiv(factor.stride(), ALIGNMENT) * ALIGNMENT;
    }

    private static Factor<?> aligned(LaunchTarget target, Factor<?> factor, @Nullable DeviceArray<?> room) {
        if (room == null) return factor;
        Column<Integer> from = new Column<>(Kinds.INT, factor.column().array());
        Column<Integer> to = from.with(room);
        long stride = factor.stride();
        int wider = alignedStride(factor);
        target.forEach(
                stride, from.length() / stride, (x, y) -> to.set((long) y * wider + x, from.get(y * stride + x)));
        return new Factor<>(to, factor.extent(), wider, factor.innerIsNear());
    }

    private void block(WorkItem item) {
        Size size = constant.get();
        int row = item.groupY() * size.rows;
        int column = item.groupX() * size.columns;
        Tile left = tile(item, a, size.rows);
        Tile right = tile(item, b, size.columns);
        Fragment sums = item.fragment(size.rows, size.columns);
        FloatArray c = (FloatArray) call.c().array();
        if (call.accumulates().get()) sums.update((i, j, _) -> (Float) call.initial(row + i, column + j));
        IntConsumer fetch = step -> {
            if (step * DEPTH < call.depth()) {
                load(left.stage(step % size.stages), a, row, step * DEPTH);
                load(right.stage(step % size.stages), b, column, step * DEPTH);
            }
            item.commitCopies();
        };
        for (int step = 0; step < size.stages - 1; step++) fetch.accept(step);
        for (int step = 0; step * DEPTH < call.depth(); step++) {
            item.awaitCopies(size.stages - 2);
            Tile first = left.stage(step % size.stages);
            Tile second = right.stage(step % size.stages);
            sums.multiplyAdd(
                    a.innerIsNear().get() ? first : first.transposed(),
                    b.innerIsNear().get() ? second.transposed() : second);
            // The product's barrier shows that every item has finished with the stage before.
            fetch.accept(step + size.stages - 1);
        }
        sums.store(c, (long) row * call.columns() + column, call.columns(), call.rows() - row, call.columns() - column);
    }

    private Tile tile(WorkItem item, Factor<?> factor, int width) {
        int rows = factor.innerIsNear().get() ? width : DEPTH;
        int columns = factor.innerIsNear().get() ? DEPTH : width;
        return factor.column().array() instanceof HalfArray
                ? item.sharedHalfTile(rows, columns, constant.get().stages)
                : item.sharedBFloat16Tile(rows, columns, constant.get().stages);
    }

    private void load(Tile tile, Factor<?> factor, int outer, int inner) {
        int rows = factor.innerIsNear().get() ? factor.extent() - outer : call.depth() - inner;
        int columns = factor.innerIsNear().get() ? call.depth() - inner : factor.extent() - outer;
        if (factor.column().array() instanceof HalfArray halves)
            tile.load(halves, factor.index(outer, inner), factor.stride(), rows, columns);
        else
            tile.load(
                    (BFloat16Array) factor.column().array(),
                    factor.index(outer, inner),
                    factor.stride(),
                    rows,
                    columns);
    }
}
