package dev.gatun.kernels;

import dev.gatun.Constant;
import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.FloatMath;
import dev.gatun.Grid;
import dev.gatun.GroupKernel;
import dev.gatun.LaunchTarget;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;
import dev.gatun.tune.Tunable;
import dev.gatun.tune.TuningKey;
import java.util.function.LongConsumer;

/**
 * The softmax of each row, by one group. A row that fits the group's registers is read once, and any other three times. Both ways give
 * an item the same elements in the same order, and so have the same bits.
 */
record Softmax(int rows, int columns, FloatArray source, FloatArray target) {
    private static final int MOST_HELD = 32;

    private static final Tunable<Softmax> TUNABLE = Tunable.<Softmax>builder(
                    "softmax",
                    call -> TuningKey.ofSizes(call.rows, call.columns).with(call.columns % 4 == 0))
            .candidate(
                    "held",
                    (device, call) -> device.isGpu()
                            && call.spread(device).rounds()
                                            * call.spread(device).run()
                                    <= MOST_HELD,
                    (on, call) -> call.launch(on, true))
            .candidate("reread", (on, call) -> call.launch(on, false))
            .measureOnRequest()
            .build();

    void run(LaunchTarget on) {
        Require.usable(on, source, target);
        Require.matrix(source, rows, columns, "The source");
        Require.matrix(target, rows, columns, "The target");
        Require.sameOrApart(target, source);
        if (source.length() > 0) TUNABLE.run(on, this);
    }

    /** Here a round covers the whole group's runs. */
    private Spread spread(Device device) {
        int run = device.isGpu() && columns % 4 == 0 ? 4 : 1;
        int items = switch (Hardware.of(device)) {
            case JVM -> 1;
            case CPU -> device.subgroupSize();
            case CUDA, GPU -> Math.clamp(Integer.highestOneBit(columns / 16), device.subgroupSize(), 256);
        };
        return new Spread(
                items, run, Integer.highestOneBit(2 * Math.ceilDiv(Math.min(columns, 1 << 20), items * run) - 1));
    }

    void launch(LaunchTarget on, boolean held) {
        Spread spread = spread(on.device());
        Constant<Spread> constant = Constant.of(held ? spread : new Spread(spread.items(), spread.run(), 0));
        // Two dimensions keep the number of items along each within an int.
        int across = Math.min(rows, 1 << 16);
        GroupKernel kernel = item -> {
            long row = (long) item.groupY() * across + item.groupX();
            if (row >= rows) return;
            if (constant.get().rounds() > 0) holding(item, row * columns, constant.get());
            else rereading(item, row * columns, constant.get().run());
        };
        on.launch(Grid.of(across, Math.ceilDiv(rows, across), spread.items(), 1), kernel, Hardware.options(false));
    }

    private void holding(WorkItem item, long start, Spread spread) {
        int run = spread.run();
        float[] own = new float[run * spread.rounds()];
        long first = (start + (long) item.localX() * run) & -run;
        int step = item.groupSize() * run;
        Unroll.times(own.length, k -> own[k] = Float.NEGATIVE_INFINITY);
        Unroll.times(spread.rounds(), round -> {
            if (round * step + item.localX() * run < columns)
                Unroll.times(run, k -> own[round * run + k] = source.get(first + (round * step + k)));
        });
        float[] partial = {Float.NEGATIVE_INFINITY, 0};
        Unroll.times(own.length, k -> partial[0] = Math.max(partial[0], own[k]));
        float largest = combine(item, Monoid.max(Kinds.FLOAT), partial[0]);
        Unroll.times(own.length, k -> {
            own[k] = FloatMath.exp(own[k] - largest);
            partial[1] += own[k];
        });
        float scale = 1 / combine(item, Monoid.sum(Kinds.FLOAT), partial[1]);
        Unroll.times(spread.rounds(), round -> {
            if (round * step + item.localX() * run < columns)
                Unroll.times(run, k -> target.set(first + (round * step + k), own[round * run + k] * scale));
        });
    }

    private void rereading(WorkItem item, long start, int run) {
        float[] partial = {Float.NEGATIVE_INFINITY, 0};
        each(item, start, run, index -> partial[0] = Math.max(partial[0], source.get(index)));
        float largest = combine(item, Monoid.max(Kinds.FLOAT), partial[0]);
        each(item, start, run, index -> {
            float power = FloatMath.exp(source.get(index) - largest);
            partial[1] += power;
            target.set(index, power);
        });
        float scale = 1 / combine(item, Monoid.sum(Kinds.FLOAT), partial[1]);
        each(item, start, run, index -> target.set(index, target.get(index) * scale));
    }

    private void each(WorkItem item, long start, int run, LongConsumer visit) {
        int step = item.groupSize() * run;
        int rounds = columns / step;
        long own = start + (long) item.localX() * run;
        for (int round = 0; round < rounds; round++) visitRun(own + (long) round * step, run, visit);
        if (item.localX() * run < columns % step) visitRun(own + (long) rounds * step, run, visit);
    }

    private static void visitRun(long first, int run, LongConsumer visit) {
        Unroll.times(run, k -> visit.accept((first & -run) + k));
    }

    private static float combine(WorkItem item, Monoid<Float> monoid, float value) {
        return monoid.ofSubgroups(item, monoid.across(item, value));
    }
}
