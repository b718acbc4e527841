package dev.gatun.runtime.lanes;

import dev.gatun.runtime.threads.Countdown;
import dev.gatun.runtime.threads.Rethrow;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs one range after another on a device's lanes, for one caller at a time.
 *
 * <p>The caller and its <em>helpers</em>, the lanes that it has offered the job to, claim <em>slices</em> from the
 * {@link Parts} of the range, each starting with its own. Each sizes its next slice by the time that its last one took.
 * A thread works for one <em>quantum</em> at a time, and between two a virtual thread shares its carrier.
 *
 * <p>No slice is assigned in advance, so the caller can finish alone. When all is claimed it revokes the
 * offers that are not being served, and waits only for slices that are running.
 */
public final class Job {
    static final long QUANTUM_NANOS = 2_000_000;

    /** Long enough to hide the claim and the clock, and short enough to notice a fault or a waiting thread. */
    private static final float SLICE_NANOS = 150_000;

    /** A shorter slice is not worth its claim, and less work than this is not worth another lane. */
    private static final float MIN_SLICE_NANOS = 10_000;

    /** A slice is at most this fraction of the rest of its part, so that others can help if its items are heavy. */
    private static final int SHARE_DIVISOR = 4;

    /** The most items that one pass of a kernel's loop runs. A slice that ends within such a step finishes it more slowly. */
    private static final int STEP = 64;

    /** One measurement can enlarge the slice by this factor, and an old one is trusted this much less. */
    private static final int GROWTH = 8;

    /** A slice that took less than this shows the cost of the claim and the clock more than that of its items. */
    private static final long MEASURABLE_NANOS = 1_000;

    /** Outlasts a slice on a slow core. While a parked caller is woken the helpers park too, and the next launch must wake them all. */
    private static final long SPIN_NANOS = 2 * (long) SLICE_NANOS;

    private final Lanes lanes;
    private final Work work;
    private final int granule;
    private final Parts parts;
    private final Breaks breaks = new Breaks();
    private final Countdown offers = new Countdown();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    // Set before any offer, which publishes them.
    private long items;
    private long safeItems;
    private float estimate;
    private boolean virtualCaller;

    // Written by the caller alone. Helpers read the first only as a hint.
    private int helpers;
    private boolean alone;
    private long callerItems;
    private long callerNanos;

    /** The granule is the smallest slice worth running, a power of two up to 16. */
    public Job(Lanes lanes, Work work, int granule) {
        this.lanes = lanes;
        this.work = work;
        this.granule = granule;
        this.parts = new Parts(lanes.count());
    }

    /**
     * Returns when no slice is running or will start. Throws the first thing that the work threw.
     *
     * @param safe how many items may run before the clock is read. It caps a first slice, since the pace may be far off.
     */
    public void run(long count, Pace pace, long safe) {
        run(count, pace, safe, false);
    }

    /** In order, no item starts before all earlier ones are on a lane that is running, so it may wait for them. */
    public void run(long count, Pace pace, long safe, boolean inOrder) {
        items = count;
        safeItems = safe;
        estimate = pace.nanosPerItem();
        virtualCaller = Thread.currentThread().isVirtual();
        helpers = 0;
        alone = false;
        callerItems = 0;
        callerNanos = 0;
        parts.divide(count, inOrder ? 1 : usefulLanes(count, estimate));
        try {
            if (runQuantum(0)) {
                breaks.restart(System.nanoTime() - callerNanos);
                do {
                    breaks.shareCarrier(true);
                } while (runQuantum(0));
            }
        } finally {
            if (helpers > 0) {
                stop();
                lanes.revoke(this);
                offers.await(SPIN_NANOS);
            }
        }
        if (callerItems > 0) {
            pace.record((float) callerNanos / callerItems);
        }
        Throwable thrown = failure.get();
        if (thrown != null) {
            failure.set(null);
            throw Rethrow.asItIs(thrown);
        }
    }

    /** A helper's quantum. Returns whether items remain, and does not throw. */
    boolean help(int lane) {
        return runQuantum(lane);
    }

    /** Whether this job may be using every carrier. */
    boolean isCrowded() {
        return virtualCaller || lanes.fillCarriers();
    }

    boolean isExhausted() {
        return parts.unclaimed() == 0;
    }

    /** Counts the offers that have been neither revoked nor served to the end. */
    Countdown offers() {
        return offers;
    }

    private boolean runQuantum(int lane) {
        try {
            return runSlices(lane);
        } catch (Throwable thrown) {
            failure.compareAndSet(null, thrown);
            stop();
            return false;
        }
    }

    private boolean runSlices(int lane) {
        work.prepare(lane);
        float rate = estimate;
        // The first slice is a part of the range even if all should be quick: its time shows whether that is so.
        long size = rate == Pace.UNKNOWN ? granule : Math.min((long) (SLICE_NANOS / GROWTH / rate), items / 4);
        size = Math.min(size, safeItems);
        long start = System.nanoTime();
        long before = start;
        int part = parts.home(lane);
        while (true) {
            long begin = parts.cursor(part);
            long left = parts.end(part) - begin;
            if (left <= 0) {
                part = parts.fullest();
                if (part < 0) {
                    return false;
                }
                continue;
            }
            if (before - start >= QUANTUM_NANOS) {
                estimate = rate;
                return true;
            }
            if (lane == 0 && !alone && helpers + 1 < lanes.count() && recruit(rate)) {
                before = System.nanoTime();
                continue;
            }
            long count = cut(size, left, rate);
            if (!parts.claim(part, begin, count)) {
                continue;
            }
            if (!work.run(lane, begin, begin + count)) {
                stop();
                return false;
            }
            long now = System.nanoTime();
            long nanos = Math.max(1, now - before);
            before = now;
            float measured = (float) nanos / count;
            rate = nanos < MEASURABLE_NANOS && rate != Pace.UNKNOWN ? Math.min(rate, measured) : measured;
            size = (long) Math.min((float) Math.max(size, count) * GROWTH, SLICE_NANOS / rate);
            if (lane == 0) {
                callerItems += count;
                callerNanos += nanos;
            }
        }
    }

    /** Offers the job to as many more idle lanes as the rest can keep busy. Returns whether time went into that. */
    private boolean recruit(float rate) {
        int useful = usefulLanes(parts.unclaimed(), rate);
        if (helpers + 1 >= useful) {
            return false;
        }
        if (!work.maySpread()) {
            alone = true;
            return true;
        }
        int before = helpers;
        for (int lane = 1; lane < lanes.count() && helpers + 1 < useful; lane++) {
            // Counted first, so that an error in the offer still leads to a revocation.
            helpers++;
            if (!lanes.offer(lane, this)) {
                helpers--;
            }
        }
        if (helpers > before) {
            lanes.wakeOffered(1);
        }
        return helpers > before;
    }

    private int usefulLanes(long left, float rate) {
        long useful = Math.min(lanes.count(), Math.ceilDiv(left, granule));
        return (int) (rate == Pace.UNKNOWN ? useful : Math.min(useful, (long) (left * rate / MIN_SLICE_NANOS)));
    }

    private long cut(long size, long left, float rate) {
        long count = size;
        if (helpers > 0 && rate != Pace.UNKNOWN) {
            long share = left / SHARE_DIVISOR / Math.ceilDiv(helpers + 1, parts.count());
            count = Math.min(count, Math.max(share, (long) (MIN_SLICE_NANOS / rate)));
        }
        if (count >= 4 * STEP) count &= -STEP;
        count = count >= Parts.ALIGNMENT ? count & -Parts.ALIGNMENT : Math.max(granule, count & -granule);
        return Math.min(count, left);
    }

    private void stop() {
        parts.claimAll();
    }
}
