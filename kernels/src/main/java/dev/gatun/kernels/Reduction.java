package dev.gatun.kernels;

import dev.gatun.Constant;
import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.Grid;
import dev.gatun.GroupKernel;
import dev.gatun.LaunchTarget;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;
import dev.gatun.tune.Tunable;
import dev.gatun.tune.TuningKey;
import java.util.List;

/**
 * A reduction in passes, each of which leaves one value for each tile.
 *
 * <p>Every step combines two neighbouring, aligned halves. So whatever the spread, the result is that of one balanced binary tree over
 * the indexes, and has the same bits on every device.
 */
record Reduction<S, T>(Input<S, T> input, Monoid<T> monoid, Column<T> result) {
    static final List<Spread> SPREADS = List.of(
            new Spread(512, 4, 8),
            new Spread(256, 8, 8),
            new Spread(1024, 16, 2),
            new Spread(256, 4, 4),
            new Spread(256, 1, 16),
            new Spread(128, 1, 32),
            new Spread(1, 16, 1));

    private static final Tunable<Reduction<?, ?>> TUNABLE = Tunable.<Reduction<?, ?>>builder(
                    "reduce",
                    call -> TuningKey.ofSizes(call.input.length())
                            .with(call.input.column().array())
                            .with(call.input.transform())
                            .with(call.monoid.operator()))
            .sweep(
                    "spread",
                    SPREADS,
                    (device, _, spread) -> spread.suits(device),
                    (target, call, spread) -> call.run(target, spread.get()))
            .measureOnRequest()
            .build();

    /** Returns the result, from a device. */
    static <S, T> T of(Device device, Input<S, T> input, Monoid<T> monoid) {
        try (Column<T> result = Column.scratch(device, monoid.kind(), 1)) {
            new Reduction<>(input, monoid, result).run(device);
            return result.first();
        }
    }

    static <T> void into(LaunchTarget target, Column<T> values, Monoid.Family family, DeviceArray<?> result) {
        new Reduction<>(Input.of(values), family.of(values.kind()), values.with(result)).run(target);
    }

    void run(LaunchTarget target) {
        Require.usable(target, input.column().array(), result.array());
        Require.length(result.array(), 1, "The result");
        TUNABLE.run(target, this);
    }

    void run(LaunchTarget target, Spread spread) {
        Spread fitted = spread.of(input.column().kind());
        long tiles = fitted.tiles(input.length());
        if (tiles == 1) {
            totals(target, input, monoid, result, fitted);
            return;
        }
        try (Column<T> totals = Column.scratch(target, monoid.kind(), tiles)) {
            totals(target, input, monoid, totals, fitted);
            new Reduction<>(Input.of(totals), monoid, result).run(target, spread);
        }
    }

    private static <T> T ofSubgroup(WorkItem item, Monoid<T> monoid, Spread spread, Cells<T> own) {
        // The library's operators on integers give the same in any order, and this one needs the fewest shuffles.
        if (!monoid.isUsers() && !monoid.kind().isFloating())
            return monoid.across(item, monoid.tree(own, spread.run() * spread.rounds()));
        Cells<T> rounds = monoid.kind().local(spread.rounds());
        Unroll.times(
                spread.rounds(),
                round -> rounds.set(
                        round,
                        monoid.across(item, monoid.tree(own.part(round * spread.run(), spread.run()), spread.run()))));
        return monoid.tree(rounds, spread.rounds());
    }

    /** One pass. */
    static <S, T> void totals(
            LaunchTarget target, Input<S, T> input, Monoid<T> monoid, Column<T> totals, Spread given) {
        Constant<Spread> constant = Constant.of(given);
        GroupKernel kernel = item -> {
            Spread spread = constant.get();
            Kind<T> kind = monoid.kind();
            int count = spread.run() * spread.rounds();
            long first = spread.first(item, item.groupX());
            Cells<T> own = kind.local(count);
            if (spread.isWhole(item, item.groupX(), input.length())) {
                Unroll.times(count, k -> own.set(k, input.get(first + spread.offset(item, k))));
            } else {
                Unroll.times(count, k -> {
                    long index = first + spread.offset(item, k);
                    own.set(k, index < input.length() ? input.get(index) : monoid.identity());
                });
            }
            T total = monoid.ofSubgroups(item, ofSubgroup(item, monoid, spread, own));
            // A sum's identity turns -0.0 into 0.0, which must not depend on whether a tile is whole.
            if (item.localX() == 0) totals.set(item.groupX(), monoid.apply(monoid.identity(), total));
        };
        target.launch(
                Grid.of(totals.length(), given.items()), kernel, Hardware.options(input.isUsers() || monoid.isUsers()));
    }
}
