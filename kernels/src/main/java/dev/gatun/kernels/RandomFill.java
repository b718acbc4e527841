package dev.gatun.kernels;

import dev.gatun.LaunchTarget;
import dev.gatun.Unroll;
import dev.gatun.tune.Tunable;
import dev.gatun.tune.TuningKey;
import java.io.Serializable;

/** Fills an array from a sequence of random numbers. Each block of the generator gives a run of 16 bytes. */
record RandomFill<T>(Column<T> column, long seed, long first, Draw<T> draw) {
    interface Draw<T> extends Serializable {
        T from(Philox block, int place);
    }

    private static final Tunable<RandomFill<?>> TUNABLE = Tunable.<RandomFill<?>>builder(
                    "random", call -> TuningKey.ofSizes(call.column.length()).with(call.draw))
            .candidate(
                    "runs",
                    (_, call) -> call.first % call.column.kind().run() == 0,
                    (target, call) -> call.byRuns(target))
            .candidate("elements", (target, call) -> call.byElements(target))
            .measureOnRequest()
            .build();

    static Philox block(long seed, long position, int run) {
        return Philox.of(seed, position >>> Integer.numberOfTrailingZeros(run));
    }

    void run(LaunchTarget target) {
        Require.usable(target, column.array());
        TUNABLE.run(target, this);
    }

    void byElements(LaunchTarget target) {
        target.forEachLong(column.length(), i -> {
            int run = column.kind().run();
            column.set(i, draw.from(block(seed, first + i, run), (int) (first + i) & (run - 1)));
        });
    }

    void byRuns(LaunchTarget target) {
        target.forEachLong(
                Math.ceilDiv(column.length(), column.kind().run()),
                r -> {
                    int run = column.kind().run();
                    Philox block = block(seed, first + r * run, run);
                    Cells<T> drawn = column.kind().local(run);
                    Unroll.times(run, k -> drawn.set(k, draw.from(block, k)));
                    if ((r + 1) * run <= column.length()) {
                        Unroll.times(run, k -> column.set(r * run + k, drawn.get(k)));
                    } else {
                        Unroll.times(run, k -> {
                            if (r * run + k < column.length()) column.set(r * run + k, drawn.get(k));
                        });
                    }
                },
                Hardware.options(false));
    }
}
