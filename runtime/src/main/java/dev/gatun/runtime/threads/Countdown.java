package dev.gatun.runtime.threads;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A reusable count of things that one thread waits for. Waiting allocates nothing, and outlasts interrupts. */
public final class Countdown {
    private final AtomicInteger count = new AtomicInteger();
    private volatile @Nullable Thread waiter;

    public void add() {
        count.incrementAndGet();
    }

    public void arrive() {
        if (count.decrementAndGet() == 0) {
            Thread thread = waiter;
            if (thread != null) {
                LockSupport.unpark(thread);
            }
        }
    }

    /** Spins for at most {@code spinNanos}, then parks, until the count is zero. An interrupt stays set. */
    public void await(long spinNanos) {
        if (count.get() == 0) {
            return;
        }
        long start = System.nanoTime();
        while (System.nanoTime() - start < spinNanos) {
            Thread.onSpinWait();
            if (count.get() == 0) {
                return;
            }
        }
        boolean interrupted = false;
        waiter = Thread.currentThread();
        while (count.get() != 0) {
            interrupted |= Thread.interrupted();
            LockSupport.park(this);
        }
        waiter = null;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
