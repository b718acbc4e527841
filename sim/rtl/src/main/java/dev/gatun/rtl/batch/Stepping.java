package dev.gatun.rtl.batch;

import dev.gatun.IntArray;
import dev.gatun.LongArray;

/**
 * The kernel: takes one instance through some steps, with its registers in registers. An instance that ends saves its state and leaves, so
 * the others need not keep anything for it.
 *
 * @param cycle how many have ended before the first step
 * @param cycles for each instance, how many it may run; once it has ended, how many it has
 * @param running counts the instances that have not ended
 */
record Stepping(
        Instance prototype,
        IntArray state,
        IntArray tables,
        int instances,
        IntArray verdicts,
        LongArray cycles,
        IntArray running,
        LongArray timetable,
        int steps,
        long cycle,
        Feed.Rows common,
        Feed.Rows own,
        long firstSeed) {
    @SuppressWarnings("ShortCircuitBoolean") // One branch, and not five.
    void run(int item) {
        if (verdicts.get(item) != Verdicts.RUNNING) return;
        Cells cells = new Cells(state, tables, instances, item);
        Instance instance = prototype.fresh();
        instance.load(cells);
        int most = (int) Math.min(cycles.get(item) - cycle, Integer.MAX_VALUE);
        int done = 0;
        for (int k = 0; k < steps; k++) {
            long step = instance.isDirect() ? Timetable.FEED | Timetable.END : timetable.get(k);
            if ((step & Timetable.FEED) != 0)
                instance.feed(new Feed(common, own, item, firstSeed + item, cycle + done));
            boolean settled = advance(instance, cells, step);
            boolean ends = (step & Timetable.END) != 0;
            done += ends ? 1 : 0;
            // As in a simulator, a cycle that has begun goes on to its end after an assertion has failed.
            int failed = (step & (Timetable.FEED | Timetable.END | Timetable.START)) != 0 ? instance.failed(cells) : 0;
            int stops = instance.stops(cells);
            if (!settled | (failed != 0) | (ends & ((stops != 0) | (done == most)))) {
                instance.save(cells);
                verdicts.set(item, Verdicts.of(settled, failed, stops));
                cycles.set(item, cycle + done);
                running.atomicAdd(0, -1);
                return;
            }
        }
        instance.save(cells);
    }

    private static boolean advance(Instance instance, Cells cells, long step) {
        if (instance.isDirect()) {
            instance.cycle(cells);
            return true;
        }
        instance.drive(step);
        while (true) {
            int found = instance.detect(cells);
            if (found != 1) return found == 0;
            instance.edge(cells);
        }
    }
}
