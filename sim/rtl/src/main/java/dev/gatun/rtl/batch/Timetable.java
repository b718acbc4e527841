package dev.gatun.rtl.batch;

import java.util.Arrays;

/**
 * The moments at which inputs or clocks change, which are the same for all instances. A <em>step</em> has a bit for each clock's level, and the
 * flags below. Clocks run as a simulator's do.
 */
final class Timetable {
    /** The inputs are set. */
    static final long FEED = 1L << 32;

    /** A cycle ends. */
    static final long END = 1L << 33;

    /** The first settling, in which no change of a clock is an edge. */
    static final int START_BIT = 34;

    static final long START = 1L << START_BIT;

    private final long[] periods;
    private final long[] left;
    private final boolean feeds;
    private long levels;
    private long cycle;
    private boolean between = true;

    Timetable(long[] periods, boolean feeds) {
        this.periods = periods;
        this.feeds = feeds;
        left = Arrays.stream(periods).map(period -> period - period / 2).toArray();
    }

    /** How many cycles the steps so far have ended. */
    long cycle() {
        return cycle;
    }

    long next() {
        if (periods.length == 0) {
            cycle++;
            return FEED | END;
        }
        // The first cycle settles what has been loaded into memories.
        if (between && (feeds || cycle == 0)) {
            between = false;
            return levels | FEED;
        }
        long passed = Long.MAX_VALUE;
        for (long time : left) passed = Math.min(passed, time);
        between = left[0] == passed && (levels & 1) != 0;
        for (int k = 0; k < left.length; k++) {
            left[k] -= passed;
            if (left[k] > 0) continue;
            levels ^= 1L << k;
            left[k] = ((levels >> k) & 1) != 0 ? periods[k] / 2 : periods[k] - periods[k] / 2;
        }
        cycle += between ? 1 : 0;
        return between ? levels | END : levels;
    }
}
