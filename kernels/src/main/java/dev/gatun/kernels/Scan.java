package dev.gatun.kernels;

import dev.gatun.Constant;
import dev.gatun.Grid;
import dev.gatun.KernelOption;
import dev.gatun.LaunchTarget;
import dev.gatun.LongArray;
import dev.gatun.Subgroup;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;
import dev.gatun.tune.Tunable;
import dev.gatun.tune.TuningKey;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * A scan, and its kernel for GPUs, which goes tile by tile. Where the operator is exactly associative, that reads the input once.
 * Otherwise one pass finds the tiles' totals, those are scanned, and a second pass scans each tile, which fixes the order of floating
 * operations.
 */
record Scan<S, T>(Input<S, T> input, Monoid<T> monoid, Output<S, T> output) {
    /** What becomes of each element's prefixes. */
    interface Output<S, T> {
        void put(long index, S element, T exclusive, T inclusive);
    }

    record Inclusive<T>(Column<T> column) implements Output<T, T> {
        @Override
        public void put(long index, T element, T exclusive, T inclusive) {
            column.set(index, inclusive);
        }
    }

    record Exclusive<T>(Column<T> column) implements Output<T, T> {
        @Override
        public void put(long index, T element, T exclusive, T inclusive) {
            column.set(index, exclusive);
        }
    }

    static final List<Spread> CHAINED =
            List.of(new Spread(256, 4, 8), new Spread(128, 4, 8), new Spread(512, 4, 8), new Spread(256, 4, 4));
    static final Spread TWO_PASSES = new Spread(256, 4, 4);

    private static final Tunable<Scan<?, ?>> TUNABLE = Tunable.<Scan<?, ?>>builder(
                    "scan",
                    call -> TuningKey.ofSizes(call.input.length())
                            .with(call.input.column().array())
                            .with(call.output)
                            .with(call.monoid.operator()))
            .sweep(
                    "chained",
                    CHAINED,
                    (device, call, spread) -> Hardware.of(device) == Hardware.CUDA
                            && !call.monoid.kind().isFloating()
                            && spread.suits(device),
                    (target, call, spread) -> call.chained(target, spread.get()))
            .candidate(
                    "two passes", (device, _) -> device.isGpu(), (target, call) -> call.inTwoPasses(target, TWO_PASSES))
            .sweep(
                    "chunks",
                    ChunkScan.SIZES,
                    (device, call, size) -> size.suits(device, call.monoid.kind()),
                    (target, call, size) -> ChunkScan.run(target, call, size.get()))
            .measureOnRequest()
            .build();

    static <T> Scan<T, T> inclusive(Column<T> column, Monoid<T> monoid) {
        return new Scan<>(Input.of(column), monoid, new Inclusive<>(column));
    }

    static <T> Scan<T, T> exclusive(Column<T> column, Monoid<T> monoid) {
        return new Scan<>(Input.of(column), monoid, new Exclusive<>(column));
    }

    /** An inclusive sum keeps a leading -0.0, and an exclusive one starts with 0.0. */
    static <T> Scan<T, T> sum(Column<T> column, boolean inclusive) {
        Monoid<T> sum = Monoid.sum(column.kind());
        return inclusive
                ? inclusive(column, new Monoid<>(sum.kind(), sum.kind().nearest(-0.0), sum.operator()))
                : exclusive(column, sum);
    }

    void run(LaunchTarget target) {
        Require.usable(target, input.column().array());
        if (input.length() > 0) TUNABLE.run(target, this);
    }

    void chained(LaunchTarget target, Spread given) {
        Spread spread = given.of(monoid.kind());
        long tiles = spread.tiles(input.length());
        if (tiles == 1) {
            launch(target, spread, new Carry.None<>());
            return;
        }
        try (LongArray states = target.scratch(LongArray.class, Carry.Chained.words(monoid.kind(), tiles))) {
            target.forEach(states.length(), i -> states.set(i, 0));
            launch(target, spread, new Carry.Chained<>(states));
        }
    }

    void inTwoPasses(LaunchTarget target, Spread given) {
        Spread spread = given.of(monoid.kind());
        long tiles = spread.tiles(input.length());
        if (tiles == 1) {
            launch(target, spread, new Carry.None<>());
            return;
        }
        try (Column<T> totals = Column.scratch(target, monoid.kind(), tiles)) {
            Reduction.totals(target, input, monoid, totals, spread);
            exclusive(totals, monoid).inTwoPasses(target, given);
            launch(target, spread, new Carry.Known<>(totals));
        }
    }

    private void launch(LaunchTarget target, Spread spread, Carry<T> carry) {
        Constant<Spread> constant = Constant.of(spread);
        Grid grid = Grid.of(spread.tiles(input.length()), spread.items());
        target.launch(grid, item -> tile(item, constant.get(), carry), options());
    }

    KernelOption[] options() {
        return Hardware.options(input.isUsers() || monoid.isUsers());
    }

    private void tile(WorkItem item, Spread spread, Carry<T> carry) {
        Kind<T> kind = monoid.kind();
        int tile = carry.tile(item);
        long first = spread.first(item, tile);
        boolean whole = spread.isWhole(item, tile, input.length());
        Cells<S> elements = input.column().kind().local(spread.run() * spread.rounds());
        Cells<T> values = kind.local(spread.run() * spread.rounds());
        each(item, spread, first, whole, k -> values.set(k, monoid.identity()), (k, index) -> {
            elements.set(k, input.column().get(index));
            values.set(k, input.transform().apply(elements.get(k), index));
        });

        Cells<T> starts = kind.local(spread.rounds());
        T before = beforeSubgroup(item, carry, tile, findStarts(item, spread, values, starts));

        Cells<T> running = kind.local(1);
        each(item, spread, first, whole, _ -> {}, (k, index) -> {
            T exclusive = k % spread.run() == 0 ? monoid.apply(before, starts.get(k / spread.run())) : running.get(0);
            running.set(0, monoid.apply(exclusive, values.get(k)));
            output.put(index, elements.get(k), exclusive, running.get(0));
        });
    }

    private interface Visit {
        void accept(int k, long index);
    }

    /** Visits the item's elements, with no tests in a whole tile. */
    private void each(WorkItem item, Spread spread, long first, boolean whole, IntConsumer missing, Visit visit) {
        int count = spread.run() * spread.rounds();
        if (whole) {
            Unroll.times(count, k -> visit.accept(k, first + spread.offset(item, k)));
            return;
        }
        Unroll.times(count, k -> {
            long index = first + spread.offset(item, k);
            if (index < input.length()) visit.accept(k, index);
            else missing.accept(k);
        });
    }

    /** Finds what comes before each of the item's runs within its subgroup's part, and returns that part's total. */
    private T findStarts(WorkItem item, Spread spread, Cells<T> values, Cells<T> starts) {
        Kind<T> kind = monoid.kind();
        Cells<T> total = kind.local(1);
        total.set(0, monoid.identity());
        Unroll.times(spread.rounds(), round -> {
            Cells<T> run = values.part(round * spread.run(), spread.run());
            T inclusive = monoid.scan(item, monoid.tree(run, spread.run()));
            starts.set(round, monoid.apply(total.get(0), monoid.previous(item, inclusive)));
            total.set(0, monoid.apply(total.get(0), monoid.last(item, inclusive)));
        });
        return total.get(0);
    }

    private T beforeSubgroup(WorkItem item, Carry<T> carry, int tile, T own) {
        Subgroup subgroup = item.subgroup();
        Cells<T> totals = monoid.gather(item, own);
        Cells<T> sums = monoid.kind().local(2);
        sums.set(0, monoid.identity());
        Unroll.times(subgroup.count(), k -> {
            if (k == subgroup.id()) sums.set(1, sums.get(0));
            sums.set(0, monoid.apply(sums.get(0), totals.get(k)));
        });
        return monoid.apply(carry.before(item, monoid, tile, sums.get(0)), sums.get(1));
    }
}
