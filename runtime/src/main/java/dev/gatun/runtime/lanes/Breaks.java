package dev.gatun.runtime.lanes;

import java.util.concurrent.locks.LockSupport;

/**
 * Makes one busy virtual thread share its carrier, since nothing preempts it.
 *
 * <p>Yielding is cheap, but the scheduler tends to pick the same thread again while others wait in its other queues. So
 * now and then the thread takes a <em>break</em>, a short park, which leaves the carrier nothing to do but look there.
 */
public final class Breaks {
    /** Enough to be off the carrier before the timer fires. With the waking, a break costs about 0.1 ms. */
    private static final long BREAK_NANOS = 20_000;

    private static final long CROWDED_NANOS = 10_000_000;

    /** A launch that leaves a carrier free cannot know that nothing else has taken it. */
    private static final long UNCROWDED_NANOS = 100_000_000;

    private long busySince;

    /** Notes when the thread was last off its carrier. */
    public void restart(long nanoTime) {
        busySince = nanoTime;
    }

    /** Yields, or takes a break if one is due: sooner if the launch may be using every carrier. An interrupt stays set. */
    @SuppressWarnings("ThreadPriorityCheck") // The yield is a courtesy, and nothing depends on it.
    public void shareCarrier(boolean crowded) {
        Thread thread = Thread.currentThread();
        if (!thread.isVirtual()) {
            return;
        }
        if (System.nanoTime() - busySince < (crowded ? CROWDED_NANOS : UNCROWDED_NANOS)) {
            Thread.yield();
            return;
        }
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(this, BREAK_NANOS);
        busySince = System.nanoTime();
        if (interrupted) {
            thread.interrupt();
        }
    }
}
