package dev.gatun.kernels;

import dev.gatun.Atomics;
import dev.gatun.Constant;
import dev.gatun.Device;
import dev.gatun.Grid;
import dev.gatun.GroupKernel;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;
import dev.gatun.tune.Tunable;
import dev.gatun.tune.TuningKey;
import java.io.Serializable;
import java.util.List;

/**
 * Counts elements by their bins. Each group counts a chunk in shared memory, if that has room, and then adds its counts to the result.
 *
 * @param parts how many bins each element counts in
 */
record Histogram<S>(Column<S> values, Bins<S> bins, int parts, IntArray counts) {
    interface Bins<S> extends Serializable {
        /** A number that is no bin counts nowhere. */
        int of(S element, int part);
    }

    /** Each item of a group takes so many elements. */
    record Chunk(int items, int each) {
        @Override
        public String toString() {
            return items + "x" + each;
        }
    }

    static final List<Chunk> CHUNKS = List.of(new Chunk(256, 256), new Chunk(256, 32), new Chunk(1, 1 << 14));

    private static final int MOST_SHARED_BINS = 1 << 13;

    /** Loads that are under way at once. */
    private static final int BATCH = 8;

    private static final Tunable<Histogram<?>> TUNABLE = Tunable.<Histogram<?>>builder(
                    "histogram",
                    call -> TuningKey.ofSizes(call.values.length(), call.counts.length())
                            .with(call.values.array())
                            .with(call.bins))
            .sweep(
                    "shared",
                    CHUNKS,
                    (device, call, chunk) -> call.suits(device, chunk),
                    (target, call, chunk) -> call.inChunks(target, chunk))
            .candidate("direct", (target, call) -> call.directly(target))
            .measureOnRequest()
            .build();

    void run(LaunchTarget target) {
        Require.usable(target, values.array(), counts);
        Require.countable(values.array(), "count");
        Require.countable(counts, "hold bins");
        Require.apart(counts, values.array());
        TUNABLE.run(target, this);
    }

    /** Long chunks would leave most of a GPU idle over a short array. */
    private boolean suits(Device device, Chunk chunk) {
        boolean enough = chunk.items == 1 || chunk.each <= 32 || values.length() >= 1 << 24;
        return counts.length() <= MOST_SHARED_BINS && device.isGpu() == (chunk.items > 1) && enough;
    }

    void directly(LaunchTarget target) {
        Constant<Integer> times = Constant.of(parts);
        clear(target);
        target.forEach(
                values.length(),
                i -> Unroll.times(times.get(), part -> {
                    int bin = bins.of(values.get(i), part);
                    if (bin >= 0 && bin < counts.length()) counts.atomicAdd(bin, 1);
                }));
    }

    void inChunks(LaunchTarget target, Constant<Chunk> constant) {
        Constant<Integer> times = Constant.of(parts);
        int size = (int) counts.length();
        clear(target);
        GroupKernel kernel = item -> {
            int items = item.groupSize();
            // The last one takes what is in no bin.
            int[] own = item.sharedInts(size + 1);
            long first = (long) item.groupX() * items * constant.get().each;
            int left = (int) Math.min(values.length() - first, (long) items * constant.get().each);
            int batches = left / (items * BATCH);
            for (int batch = 0; batch < batches; batch++) {
                long from = first + (batch * items * BATCH + item.localX());
                Cells<S> loaded = values.kind().local(BATCH);
                Unroll.times(BATCH, k -> loaded.set(k, values.get(from + (long) k * items)));
                Unroll.times(BATCH, k -> count(item, own, loaded.get(k), times.get()));
            }
            for (int k = 0; k < BATCH; k++) {
                int at = (batches * BATCH + k) * items + item.localX();
                if (at < left) count(item, own, values.get(first + at), times.get());
            }
            if (items > 1) item.barrier();
            for (int bin = item.localX(); bin < size; bin += items) {
                if (own[bin] != 0) counts.atomicAdd(bin, own[bin]);
            }
        };
        Chunk chunk = constant.get();
        target.launch(
                Grid.of(Math.ceilDiv(values.length(), chunk.items * chunk.each), chunk.items),
                kernel,
                Hardware.options(false));
    }

    private void count(WorkItem item, int[] own, S element, int times) {
        Unroll.times(times, part -> {
            int bin = bins.of(element, part);
            int place = bin < 0 ? own.length - 1 : Math.min(bin, own.length - 1);
            if (item.groupSize() == 1) own[place]++;
            else Atomics.add(own, place, 1);
        });
    }

    private void clear(LaunchTarget target) {
        target.forEach(counts.length(), bin -> counts.set(bin, 0));
    }
}
