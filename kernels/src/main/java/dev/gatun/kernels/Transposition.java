package dev.gatun.kernels;

import dev.gatun.Constant;
import dev.gatun.DeviceArray;
import dev.gatun.Grid;
import dev.gatun.GroupKernel;
import dev.gatun.LaunchTarget;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;
import dev.gatun.tune.Tunable;
import dev.gatun.tune.TuningKey;
import java.util.List;

/** Transposes a matrix. A square goes through shared memory, so that both its reads and its writes are along rows. */
record Transposition<T>(int rows, int columns, Column<T> source, Column<T> target) {
    private static final Tunable<Transposition<?>> TUNABLE = Tunable.<Transposition<?>>builder(
                    "transpose",
                    call -> TuningKey.ofSizes(call.rows, call.columns).with(call.source.array()))
            .sweep(
                    "square",
                    List.of(64, 32),
                    (device, call, side) -> Hardware.of(device) != Hardware.JVM
                            && Math.min(call.rows, call.columns) >= side / 4
                            && call.source.length() < 1L << 33
                            && side * (side + 1) * Long.BYTES <= device.maxSharedBytes(),
                    (on, call, side) -> call.inSquares(on, side))
            .candidate("direct", (on, call) -> call.directly(on))
            .measureOnRequest()
            .build();

    private static final int ITEMS = 256;

    static <T> void run(LaunchTarget on, int rows, int columns, Column<T> source, DeviceArray<?> target) {
        Require.usable(on, source.array(), target);
        Require.matrix(source.array(), rows, columns, "The source");
        Require.matrix(target, columns, rows, "The target");
        Require.apart(target, source.array());
        TUNABLE.run(on, new Transposition<>(rows, columns, source, source.with(target)));
    }

    void directly(LaunchTarget on) {
        on.forEach(
                rows,
                columns,
                (row, column) -> target.set((long) column * rows + row, source.get((long) row * columns + column)),
                Hardware.options(false));
    }

    void inSquares(LaunchTarget on, Constant<Integer> constant) {
        GroupKernel kernel = item -> {
            int side = constant.get();
            // One more column puts the elements of each in different banks.
            Cells<T> square = source.kind().shared(item, side * (side + 1));
            int row = item.groupY() * side;
            int column = item.groupX() * side;
            each(
                    item,
                    rows - row,
                    columns - column,
                    (y, x) -> square.set(y * (side + 1) + x, source.get((long) (row + y) * columns + column + x)));
            item.barrier();
            each(
                    item,
                    columns - column,
                    rows - row,
                    (y, x) -> target.set((long) (column + y) * rows + row + x, square.get(x * (side + 1) + y)));
        };
        int side = constant.get();
        on.launch(
                Grid.of(Math.ceilDiv(columns, side), Math.ceilDiv(rows, side), side, ITEMS / side),
                kernel,
                Hardware.options(false));
    }

    private interface Visit {
        void accept(int y, int x);
    }

    private static void each(WorkItem item, int height, int width, Visit visit) {
        int side = item.groupSizeX();
        int step = item.groupSizeY();
        if (height >= side && width >= side) {
            Unroll.times(side / step, k -> visit.accept(item.localY() + k * step, item.localX()));
        } else if (item.localX() < width) {
            for (int y = item.localY(); y < Math.min(height, side); y += step) visit.accept(y, item.localX());
        }
    }
}
