package dev.gatun.kernels;

import dev.gatun.Constant;
import dev.gatun.Device;
import dev.gatun.Grid;
import dev.gatun.IndexKernel3D;
import dev.gatun.LaunchTarget;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;
import java.util.List;

/**
 * The product on a CPU, after Goto and van de Geijn. Both factors are first copied into <em>panels</em>, which are a few rows of A or
 * columns of B with each step of the depth together. A group is one vector. For a panel of each factor it keeps a small rectangle of
 * sums in registers, and goes down part of the depth. That part of B's panel then stays in the first cache, and those of A's in the second.
 */
record PanelProduct<T>(Multiplication<T> call, Column<T> ofA, Column<T> ofB, Constant<Size> constant) {
    /** An item has so many rows and columns of 32 bits. The sums, one step of B and one of A fill the registers. */
    record Size(int rows, int columns) {
        boolean suits(Device device) {
            return switch (Hardware.of(device)) {
                case JVM -> columns == 8;
                case CPU -> (rows + 1) * columns < 2 * device.subgroupSize() && columns < 8;
                case CUDA, GPU -> false;
            };
        }

        @Override
        public String toString() {
            return rows + "x" + columns;
        }
    }

    static final List<Size> SIZES =
            List.of(new Size(6, 4), new Size(12, 2), new Size(6, 2), new Size(4, 2), new Size(4, 8));

    private static final int DEPTH = 256;

    // A group's block of the result.
    private static final int BLOCK_ROWS = 144;
    private static final int BLOCK_COLUMNS = 256;

    private static final int STEPS = 4;

    static <T> void run(LaunchTarget target, Multiplication<T> call, Constant<Size> given) {
        Size size = new Size(
                given.get().rows,
                given.get().columns * Integer.BYTES / call.c().kind().bytes());
        int lanes = Hardware.lanes(target.device());
        try (Column<T> ofA = pack(target, call.a(), call.depth(), size.rows);
                Column<T> ofB = pack(target, call.b(), call.depth(), size.columns * lanes)) {
            PanelProduct<T> product = new PanelProduct<>(call, ofA, ofB, Constant.of(size));
            Grid grid = Grid.of(
                    Math.ceilDiv(call.columns(), BLOCK_COLUMNS), Math.ceilDiv(call.rows(), BLOCK_ROWS), lanes, 1);
            target.launch(grid, item -> product.block(item), Hardware.options(false));
        }
    }

    /** The last panel is filled up with copies of its last row or column, whose sums are never stored. */
    private static <T> Column<T> pack(LaunchTarget target, Factor<T> factor, int depth, int width) {
        int panels = Math.ceilDiv(factor.extent(), width);
        Column<T> packed = Column.scratch(target, factor.column().kind(), (long) panels * width * depth);
        Constant<Integer> wide = Constant.of(width);
        IndexKernel3D copy = (place, inner, panel) -> packed.set(
                ((long) panel * depth + inner) * wide.get() + place,
                factor.get(Math.min(panel * wide.get() + place, factor.extent() - 1), inner));
        try {
            if (factor.innerIsNear().get()) {
                target.forEach(
                        depth,
                        panels,
                        (inner, panel) -> {
                            for (int place = 0; place < wide.get(); place++) copy.run(place, inner, panel);
                        },
                        Hardware.options(false));
            } else {
                target.forEach(
                        width,
                        panels,
                        depth,
                        (place, panel, inner) -> copy.run(place, inner, panel),
                        Hardware.options(false));
            }
            return packed;
        } catch (RuntimeException | Error e) {
            packed.close();
            throw e;
        }
    }

    private void block(WorkItem item) {
        Size size = constant.get();
        int width = size.columns * item.groupSize();
        int firstRow = item.groupY() * BLOCK_ROWS;
        int firstColumn = item.groupX() * BLOCK_COLUMNS;
        for (int from = 0; from < call.depth(); from += DEPTH) {
            for (int column = firstColumn;
                    column < Math.min(firstColumn + BLOCK_COLUMNS, call.columns());
                    column += width) {
                for (int row = firstRow; row < Math.min(firstRow + BLOCK_ROWS, call.rows()); row += size.rows)
                    rectangle(item, row, column, from);
            }
        }
    }

    @SuppressWarnings("unchecked") // An array cannot be made with a type argument.
    private void rectangle(WorkItem item, int row, int column, int from) {
        Size size = constant.get();
        Kind<T> kind = call.c().kind();
        int width = size.columns * item.groupSize();
        Cells<T>[] sums = (Cells<T>[]) new Cells<?>[size.rows];
        Unroll.times(size.rows, i -> sums[i] = kind.local(size.columns));
        if (from > 0 || call.accumulates().get())
            each(item, row, column, (i, j, index) -> sums[i].set(j, call.c().get(index)));

        long left = (long) row * call.depth() + (long) from * size.rows;
        long right = (long) column * call.depth() + (long) from * width;
        int steps = Math.min(DEPTH, call.depth() - from);
        for (; steps >= STEPS; steps -= STEPS) {
            add(item, sums, left, right, STEPS);
            left += (long) STEPS * size.rows;
            right += (long) STEPS * width;
        }
        for (; steps > 0; steps--) {
            add(item, sums, left, right, 1);
            left += size.rows;
            right += width;
        }
        each(item, row, column, (i, j, index) -> call.c().set(index, sums[i].get(j)));
    }

    private void add(WorkItem item, Cells<T>[] sums, long left, long right, int steps) {
        Size size = constant.get();
        Kind<T> kind = call.c().kind();
        Unroll.times(steps, step -> {
            Cells<T> row = kind.local(size.columns);
            Unroll.times(
                    size.columns,
                    j -> row.set(
                            j, ofB.get(right + item.localX() + (long) (step * size.columns + j) * item.groupSize())));
            Unroll.times(size.rows, i -> kind.multiplyAdd(ofA.get(left + (step * size.rows + i)), row, sums[i]));
        });
    }

    private interface Visit {
        void accept(int i, int j, long index);
    }

    /** Visits the item's elements of a rectangle that are inside the result. */
    private void each(WorkItem item, int row, int column, Visit visit) {
        Size size = constant.get();
        int lanes = item.groupSize();
        long first = (long) row * call.columns() + column + item.localX();
        if (row + size.rows <= call.rows() && column + size.columns * lanes <= call.columns()) {
            Unroll.times(
                    size.rows,
                    i -> Unroll.times(
                            size.columns,
                            j -> visit.accept(i, j, first + (long) i * call.columns() + (long) j * lanes)));
            return;
        }
        Unroll.times(
                size.rows,
                i -> Unroll.times(size.columns, j -> {
                    if (row + i < call.rows() && column + j * lanes + item.localX() < call.columns())
                        visit.accept(i, j, first + (long) i * call.columns() + (long) j * lanes);
                }));
    }
}
