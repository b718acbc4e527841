package dev.gatun.kernels;

import dev.gatun.Constant;
import dev.gatun.Device;
import dev.gatun.Grid;
import dev.gatun.LaunchTarget;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;
import java.util.List;

/**
 * The product on a GPU's ordinary units. A group has a block of the result, and each item some elements of that in registers.
 *
 * <p>The factors come through shared memory in <em>slices</em> of the depth. While one is multiplied, the next is on its way to
 * registers, and from there goes to the other half of that memory, so each slice needs one barrier. Only the first slice
 * can be short. An item's rows and columns are in
 * runs that it reads with one access, and 32 items cover a rectangle, so that they share most of what they read.
 */
final class BlockProduct<T> {
    /** The block's rows and columns, a slice's depth, and an item's rows and columns. */
    record Size(int rows, int columns, int depth, int ownRows, int ownColumns) {
        int items() {
            return rows / ownRows * (columns / ownColumns);
        }

        boolean suits(Device device, Multiplication<?> call) {
            int bytes = call.c().kind().bytes();
            boolean roomy = ownRows * ownColumns * bytes <= (Hardware.of(device) == Hardware.CUDA ? 512 : 128);
            return roomy
                    && 2 * depth * (rows + columns + 8) * bytes <= device.maxSharedBytes()
                    && (rows <= 64 || call.fills(rows, columns));
        }

        @Override
        public String toString() {
            return rows + "x" + columns + "x" + depth + " by " + ownRows + "x" + ownColumns;
        }
    }

    static final List<Size> SIZES = List.of(
            new Size(128, 128, 8, 8, 8),
            new Size(128, 256, 8, 8, 16),
            new Size(256, 128, 16, 16, 8),
            new Size(64, 64, 16, 4, 4));

    // The rectangle of 32 items.
    private static final int ITEMS_DOWN = 8;
    private static final int ITEMS_ACROSS = 4;

    private final Multiplication<T> call;
    private final Size size;
    private final Kind<T> kind;
    private final int run;

    /** Whether all runs are aligned and all loads inside the factors. A block at an edge then moves back over its neighbour. */
    private final boolean plain;

    private final Side left;
    private final Side right;

    /** For each of the item's rows, its sums. */
    private final Cells<T>[] sums;

    @SuppressWarnings("unchecked") // An array cannot be made with a type argument.
    private BlockProduct(WorkItem item, Multiplication<T> call, Size size, boolean plain) {
        this.call = call;
        this.size = size;
        this.plain = plain;
        kind = call.c().kind();
        run = kind.run();
        int own = item.localX();
        int rectangles = size.columns / size.ownColumns / ITEMS_ACROSS;
        int down = (own >>> 5) / rectangles * ITEMS_DOWN * size.ownRows + (own & 31) / ITEMS_ACROSS * run;
        int across = (own >>> 5) % rectangles * ITEMS_ACROSS * size.ownColumns + own % ITEMS_ACROSS * run;
        left = new Side(item, call.a(), item.groupY(), size.rows, down, size.ownRows, ITEMS_DOWN);
        right = new Side(item, call.b(), item.groupX(), size.columns, across, size.ownColumns, ITEMS_ACROSS);
        sums = (Cells<T>[]) new Cells<?>[size.ownRows];
    }

    static <T> void run(LaunchTarget target, Multiplication<T> call, Constant<Size> constant) {
        Size size = constant.get();
        int run = call.c().kind().run();
        Constant<Boolean> plain = Constant.of(call.rows() >= size.rows
                && call.columns() >= size.columns
                && call.depth() > size.depth
                && call.a().stride() % run == 0
                && call.b().stride() % run == 0);
        Grid grid = Grid.of(
                Math.ceilDiv(call.columns(), size.columns), Math.ceilDiv(call.rows(), size.rows), size.items(), 1);
        target.launch(
                grid,
                item -> new BlockProduct<>(item, call, constant.get(), plain.get()).multiply(item),
                Hardware.options(false));
    }

    private void multiply(WorkItem item) {
        Unroll.times(size.ownRows, i -> {
            sums[i] = kind.local(size.ownColumns);
            if (call.accumulates().get())
                Unroll.times(size.ownColumns, j -> {
                    if (left.owns(i) && right.owns(j)) sums[i].set(j, call.initial(left.outer(i), right.outer(j)));
                });
        });
        int first = -(-call.depth() & (size.depth - 1));
        fetchEach(first);
        advance(item, 0, first + size.depth);
        int half = 0;
        for (int from = first; from < call.depth(); from += size.depth) {
            addSlice(item, half, from);
            half ^= 1;
        }
        store();
    }

    /** The two paddings multiply to -0.0, which leaves any sum as it is. */
    private void fetchEach(int from) {
        left.fetchEach(from, kind.nearest(-0.0));
        right.fetchEach(from, kind.nearest(0.0));
    }

    /**
     * Shares the slice that has been fetched, reads its first step, and starts to fetch the next. That is used in the loop's next round,
     * so no compiler can put the loads off. Past the end it fetches what nothing uses, which spares the loop a branch.
     */
    private void advance(WorkItem item, int half, int next) {
        left.put(half);
        right.put(half);
        if (plain) {
            left.fetchRuns(Math.min(next, call.depth() - size.depth));
            right.fetchRuns(Math.min(next, call.depth() - size.depth));
        } else {
            fetchEach(next);
        }
        item.barrier();
        left.read(half, 0);
        right.read(half, 0);
    }

    /** Each step is read before the one before it is added, so the last hides the barrier. */
    private void addSlice(WorkItem item, int half, int from) {
        Unroll.times(size.depth, k -> {
            Cells<T> ofA = left.step.part(0, size.ownRows);
            Cells<T> ofB = right.step.part(0, size.ownColumns);
            if (k + 1 < size.depth) {
                left.read(half, k + 1);
                right.read(half, k + 1);
            } else {
                advance(item, half ^ 1, from + 2 * size.depth);
            }
            Unroll.times(size.ownRows, i -> kind.multiplyAdd(ofA.get(i), ofB, sums[i]));
        });
    }

    private void store() {
        Column<T> c = call.c();
        int columns = call.columns();
        if (left.isWhole && right.isWhole && columns % run == 0) {
            Unroll.times(size.ownRows, i -> {
                long first = ((long) left.outer(i) * columns + right.outer(0)) & -run;
                Unroll.times(size.ownColumns, j -> c.set(first + right.offset(j), sums[i].get(j)));
            });
            return;
        }
        Unroll.times(
                size.ownRows,
                i -> Unroll.times(size.ownColumns, j -> {
                    if (left.owns(i) && right.owns(j))
                        c.set((long) left.outer(i) * columns + right.outer(j), sums[i].get(j));
                }));
    }

    /** One factor's way through shared memory, where each step of the depth has a row. A mask with {@code -run} only shows alignment. */
    private final class Side {
        final boolean isWhole;

        /** The item's elements of the step that is added next. */
        final Cells<T> step;

        private final Factor<T> factor;

        // Where the block starts, and where it is computed from.
        private final int edge;
        private final int start;

        // The item has so many rows or columns from this one on, in runs that alternate with those of so many items.
        private final int ownStart;
        private final int count;
        private final int sharers;

        private final int pitch;
        private final Cells<T> shared;

        // The item fetches so many runs, which are so many rows of memory apart, from this place in the slice on.
        private final int runs;
        private final int apart;
        private final int firstOuter;
        private final int firstInner;
        private final Cells<T> fetched;

        Side(WorkItem item, Factor<T> factor, int block, int width, int ownStart, int count, int sharers) {
            this.factor = factor;
            this.ownStart = ownStart;
            this.count = count;
            this.sharers = sharers;
            edge = block * width;
            start = plain ? Math.min(edge, factor.extent() - width) : edge;
            isWhole = edge + width <= factor.extent();
            pitch = width + run;
            shared = kind.shared(item, 2 * size.depth * pitch);
            step = kind.local(count);
            int runsInRow = (isAlong() ? size.depth : width) / run;
            int row = item.localX() / runsInRow;
            int column = item.localX() % runsInRow * run;
            runs = width * size.depth / run / size.items();
            apart = size.items() / runsInRow;
            firstOuter = isAlong() ? row : column;
            firstInner = isAlong() ? column : row;
            fetched = kind.local(runs * run);
        }

        private boolean isAlong() {
            return factor.innerIsNear().get();
        }

        /** How far the item's k-th row or column is from its first. */
        int offset(int k) {
            return k / run * sharers * run + k % run;
        }

        int outer(int k) {
            return start + ownStart + offset(k);
        }

        boolean owns(int k) {
            return outer(k) >= edge && outer(k) < factor.extent();
        }

        void fetchRuns(int from) {
            long first = factor.index(start + firstOuter, firstInner) + factor.index(0, from);
            Unroll.times(runs, r -> {
                long index = (first + (long) r * apart * factor.stride()) & -run;
                Unroll.times(run, k -> fetched.set(r * run + k, factor.column().get(index + k)));
            });
        }

        void fetchEach(int from, T padding) {
            Unroll.times(runs * run, k -> {
                int outer = start + firstOuter + outerOf(k);
                int inner = from + firstInner + innerOf(k);
                fetched.set(k, padding);
                if (outer < factor.extent() && inner >= 0 && inner < call.depth())
                    fetched.set(k, factor.get(outer, inner));
            });
        }

        void put(int half) {
            int first = (half * size.depth + firstInner) * pitch + firstOuter;
            int aligned = isAlong() ? first : first & -run;
            Unroll.times(runs * run, k -> shared.set(aligned + (innerOf(k) * pitch + outerOf(k)), fetched.get(k)));
        }

        void read(int half, int inner) {
            int first = (half * size.depth * pitch + ownStart) & -run;
            Unroll.times(count, k -> step.set(k, shared.get(first + (inner * pitch + offset(k)))));
        }

        private int outerOf(int k) {
            return isAlong() ? k / run * apart : k % run;
        }

        private int innerOf(int k) {
            return isAlong() ? k % run : k / run * apart;
        }
    }
}
