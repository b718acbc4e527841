package dev.gatun.runtime.schedule;

/**
 * Decides from its times whether one kernel runs in parallel. Runs are timed in <em>windows</em>. A trial is a serial window and
 * then a parallel one, after another in which the threads wake. Parallel stays while its windows are under 95% of serial. Each
 * trial doubles the time until the next.
 */
public final class Choice {
    private static final long WINDOW_NANOS = 1_000_000;
    private static final long FIRST_INTERVAL = 10_000_000;
    private static final long LAST_INTERVAL = 2_000_000_000;

    /** What a run costs in Java around a parallel kernel, and a serial one in native code does not. */
    private static final double OVERHEAD_NANOS = 100;

    /** A window that a collection or the scheduler spoils is not yet a reason to give up. */
    private static final int PATIENCE = 4;

    /** A loss is followed by at least so many times its length in serial runs, which bounds what trials cost. */
    private static final int REST = 20;

    private enum Phase {
        TIMING_SERIAL,
        WAKING,
        PARALLEL,
        SERIAL
    }

    private Phase phase = Phase.TIMING_SERIAL;
    private long spent;
    private long runs;
    private double serialNanos;
    private long interval = FIRST_INTERVAL;
    private long nextTrial;

    /** What parallel runs have saved lately against the limit, or lost if it is negative. */
    private double credit;

    public boolean isParallel() {
        return phase == Phase.WAKING || phase == Phase.PARALLEL;
    }

    /** Whether runs are serial and need no timing, at a time from {@link System#nanoTime}. */
    public boolean isSettled(long now) {
        if (phase == Phase.SERIAL && now - nextTrial >= 0) {
            phase = Phase.TIMING_SERIAL;
        }
        return phase == Phase.SERIAL;
    }

    /** Takes a run in the way that {@link #isParallel} asked for. */
    public void record(long start, long end) {
        spent += end - start;
        runs++;
        if (spent < WINDOW_NANOS) {
            return;
        }
        double saved = (0.95 * serialNanos - OVERHEAD_NANOS) * (double) runs - (double) spent;
        switch (phase) {
            case TIMING_SERIAL, SERIAL -> {
                serialNanos = (double) spent / (double) runs;
                phase = Phase.WAKING;
            }
            case WAKING -> {
                credit = 0;
                phase = Phase.PARALLEL;
                interval = Math.min(2 * interval, LAST_INTERVAL);
                nextTrial = end + interval;
            }
            case PARALLEL -> {
                credit = Math.min(credit + saved, PATIENCE * Math.max(WINDOW_NANOS, serialNanos));
                if (credit < 0) {
                    phase = Phase.SERIAL;
                    nextTrial = end + Math.max(interval, (long) (-credit * REST));
                } else if (end - nextTrial >= 0) {
                    phase = Phase.TIMING_SERIAL;
                }
            }
        }
        spent = 0;
        runs = 0;
    }
}
