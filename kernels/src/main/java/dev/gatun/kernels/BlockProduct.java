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
 * registers, and from there goes to the other half of that memory, so each slice needs one barrier. An item's rows and columns are in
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
            new Size(128, 128, 8, 8, 16),
            new Size(128, 128, 16, 8, 16),
            new Size(128, 256, 8, 8, 16),
            new Size(128, 256, 16, 8, 16),
            new Size(128, 128, 8, 8, 8),
            new Size(128, 128, 16, 8, 8),
            new Size(64, 64, 16, 4, 4));

    // The rectangle of 32 items.
    private static final int ITEMS_DOWN = 8;
    private static final int ITEMS_ACROSS = 4;

    private final Multiplication<T> call;
    private final Size size;
    private final Kind<T> kind;
    private final int run;
    private final Side left;
    private final Side right;

    /** For each of the item's rows, its sums. */
    private final Cells<T>[] sums;

    @SuppressWarnings("unchecked") // An array cannot be made with a type argument.
    private BlockProduct(WorkItem item, Multiplication<T> call, Size size) {
        this.call = call;
        this.size = size;
        kind = call.c().kind();
        run = kind.run();
        int own = item.localX();
        int rectangles = size.columns / size.ownColumns / ITEMS_ACROSS;
        int down = (own >>> 5) / rectangles * ITEMS_DOWN * size.ownRows + (own & 31) / ITEMS_ACROSS * run;
        int across = (own >>> 5) % rectangles * ITEMS_ACROSS * size.ownColumns + own % ITEMS_ACROSS * run;
        left = new Side(item, call.a(), item.groupY() * size.rows, size.rows, down, ITEMS_DOWN, -0.0);
        right = new Side(item, call.b(), item.groupX() * size.columns, size.columns, across, ITEMS_ACROSS, 0.0);
        sums = (Cells<T>[]) new Cells<?>[size.ownRows];
    }

    static <T> void run(LaunchTarget target, Multiplication<T> call, Constant<Size> constant) {
        Size size = constant.get();
        Grid grid = Grid.of(
                Math.ceilDiv(call.columns(), size.columns), Math.ceilDiv(call.rows(), size.rows), size.items(), 1);
        target.launch(
                grid, item -> new BlockProduct<>(item, call, constant.get()).multiply(item), Hardware.options(false));
    }

    private void multiply(WorkItem item) {
        Unroll.times(size.ownRows, i -> {
            sums[i] = kind.local(size.ownColumns);
            if (call.accumulates().get())
                Unroll.times(size.ownColumns, j -> sums[i].set(j, call.initial(left.outer(i), right.outer(j))));
        });
        fetch(0);
        int half = 0;
        for (int from = 0; from < call.depth(); from += size.depth) {
            left.put(half);
            right.put(half);
            item.barrier();
            if (from + size.depth < call.depth()) fetch(from + size.depth);
            addSlice(half);
            half ^= 1;
        }
        store();
    }

    private void fetch(int from) {
        if (left.isPlain && right.isPlain && from + size.depth <= call.depth()) {
            left.fetchRuns(from);
            right.fetchRuns(from);
        } else {
            left.fetchEach(from);
            right.fetchEach(from);
        }
    }

    private void addSlice(int half) {
        Unroll.times(size.depth, k -> {
            Cells<T> ofA = left.read(half, k, size.ownRows);
            Cells<T> ofB = right.read(half, k, size.ownColumns);
            Unroll.times(size.ownRows, i -> kind.multiplyAdd(ofA.get(i), ofB, sums[i]));
        });
    }

    private void store() {
        Column<T> c = call.c();
        int columns = call.columns();
        if (left.isInside && right.isInside && columns % run == 0) {
            Unroll.times(size.ownRows, i -> {
                long first = ((long) left.outer(i) * columns + right.outer(0)) & -run;
                Unroll.times(size.ownColumns, j -> c.set(first + right.offset(j), sums[i].get(j)));
            });
            return;
        }
        Unroll.times(
                size.ownRows,
                i -> Unroll.times(size.ownColumns, j -> {
                    if (left.outer(i) < call.rows() && right.outer(j) < columns)
                        c.set((long) left.outer(i) * columns + right.outer(j), sums[i].get(j));
                }));
    }

    /** One factor's way through shared memory, where each step of the depth has a row. A mask with {@code -run} only shows alignment. */
    private final class Side {
        final boolean isInside;

        /** Whether the block is inside the factor, and its runs are aligned. */
        final boolean isPlain;

        private final Factor<T> factor;
        private final int start;
        private final int ownStart;
        private final int sharers;
        private final T padding;
        private final int pitch;
        private final Cells<T> shared;

        // The item fetches so many runs, which are so many rows of memory apart, from this place in the slice on.
        private final int runs;
        private final int apart;
        private final int firstOuter;
        private final int firstInner;
        private final Cells<T> fetched;

        /** The two paddings multiply to -0.0, which leaves any sum as it is. */
        Side(WorkItem item, Factor<T> factor, int start, int width, int ownStart, int sharers, double padding) {
            this.factor = factor;
            this.start = start;
            this.ownStart = ownStart;
            this.sharers = sharers;
            this.padding = kind.nearest(padding);
            isInside = start + width <= factor.extent();
            isPlain = isInside && factor.stride() % run == 0;
            pitch = width + run;
            shared = kind.shared(item, 2 * size.depth * pitch);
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

        void fetchRuns(int from) {
            long first = factor.index(start + firstOuter, firstInner) + factor.index(0, from);
            Unroll.times(runs, r -> {
                long index = (first + (long) r * apart * factor.stride()) & -run;
                Unroll.times(run, k -> fetched.set(r * run + k, factor.column().get(index + k)));
            });
        }

        void fetchEach(int from) {
            Unroll.times(runs * run, k -> {
                int outer = start + firstOuter + outerOf(k);
                int inner = from + firstInner + innerOf(k);
                fetched.set(k, outer < factor.extent() && inner < call.depth() ? factor.get(outer, inner) : padding);
            });
        }

        void put(int half) {
            int first = (half * size.depth + firstInner) * pitch + firstOuter;
            int aligned = isAlong() ? first : first & -run;
            Unroll.times(runs * run, k -> shared.set(aligned + (innerOf(k) * pitch + outerOf(k)), fetched.get(k)));
        }

        Cells<T> read(int half, int step, int count) {
            int first = (half * size.depth * pitch + ownStart) & -run;
            Cells<T> values = kind.local(count);
            Unroll.times(count, k -> values.set(k, shared.get(first + (step * pitch + offset(k)))));
            return values;
        }

        private int outerOf(int k) {
            return isAlong() ? k / run * apart : k % run;
        }

        private int innerOf(int k) {
            return isAlong() ? k % run : k / run * apart;
        }
    }
}
