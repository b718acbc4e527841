package dev.gatun.runtime.lanes;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One lane other than the caller's: a mailbox for one job, and a thread that exists while there is work.
 *
 * <p>The mailbox is empty, holds an offer, or says that the lane is busy. A caller changes empty to an offer and back;
 * only the lane makes it busy, and only then may it touch the job. While the lane yields, the mailbox holds the offer
 * again, so a caller never waits for a thread that is waiting for a carrier.
 */
final class Lane implements Runnable {
    /** Bridges the gap between launches in a loop. Waking all of many parked threads takes about as long. */
    private static final long LEAST_SPIN_NANOS = 50_000;

    /** A lane that has worked for longer spins for longer, since the last slice of a slower lane is in that gap too. It does not if others may need its carrier. */
    private static final long MOST_SPIN_NANOS = 400_000;

    private static final long IDLE_NANOS = 2_000_000_000L;
    private static final Object BUSY = new Object();

    private static final int ABSENT = 0;
    private static final int AWAKE = 1;
    private static final int PARKED = 2;

    private final Lanes lanes;
    private final int index;
    private final AtomicReference<@Nullable Object> mailbox = new AtomicReference<>();
    private final AtomicInteger status = new AtomicInteger(ABSENT);
    private final Breaks breaks = new Breaks();
    private volatile @Nullable Thread thread;
    private boolean crowded;
    private long quantumStart;

    Lane(Lanes lanes, int index) {
        this.lanes = lanes;
        this.index = index;
    }

    /** Returns false if the lane has another job, or no thread can be had for it. A parked lane still has to be woken. */
    boolean offer(Job job) {
        if (mailbox.get() != null) {
            return false;
        }
        job.offers().add();
        if (!mailbox.compareAndSet(null, job)) {
            job.offers().arrive();
            return false;
        }
        if (status.get() == ABSENT && status.compareAndSet(ABSENT, AWAKE) && !lanes.start(this)) {
            status.set(ABSENT);
            return !revoke(job);
        }
        return true;
    }

    /** Takes the offer back, unless the lane is serving it or never had it. */
    boolean revoke(Job job) {
        if (job.equals(mailbox.get()) && mailbox.compareAndSet(job, null)) {
            job.offers().arrive();
            return true;
        }
        return false;
    }

    boolean hasOffer() {
        return mailbox.get() instanceof Job;
    }

    /** Returns whether it was parked. */
    boolean wake() {
        boolean parked = status.get() == PARKED && status.compareAndSet(PARKED, AWAKE);
        if (parked) {
            LockSupport.unpark(thread);
        }
        return parked;
    }

    @Override
    public void run() {
        quantumStart = System.nanoTime();
        breaks.restart(quantumStart);
        do {
            thread = Thread.currentThread();
            long start;
            do {
                start = System.nanoTime();
                serve();
            } while (spin(start) || park());
            thread = null;
            status.set(ABSENT);
            // A caller who made an offer just now may have seen this thread alive.
        } while (mailbox.get() instanceof Job && status.compareAndSet(ABSENT, AWAKE));
    }

    private void serve() {
        if (!(mailbox.get() instanceof Job job) || !mailbox.compareAndSet(job, BUSY)) {
            return;
        }
        crowded = job.isCrowded();
        while (job.help(index)) {
            mailbox.set(job);
            // The caller exhausts the job before it revokes. So either it will see this offer, or this sees that.
            if (!job.isExhausted()) {
                letOthersRun();
            }
            if (!mailbox.compareAndSet(job, BUSY)) {
                return;
            }
        }
        mailbox.set(null);
        job.offers().arrive();
    }

    /** Returns whether an offer came. */
    private boolean spin(long workStart) {
        long start = System.nanoTime();
        long patience =
                crowded ? LEAST_SPIN_NANOS : Math.clamp(2 * (start - workStart), LEAST_SPIN_NANOS, MOST_SPIN_NANOS);
        if (start - quantumStart > Job.QUANTUM_NANOS) {
            letOthersRun();
        }
        while (mailbox.get() == null) {
            if (System.nanoTime() - start > patience) {
                return false;
            }
            Thread.onSpinWait();
        }
        return true;
    }

    /** Returns false if the thread should end. An offer that is gone by the time it wakes still counts as work. */
    private boolean park() {
        // An interrupt means nothing to a lane, and would turn parking into spinning.
        Thread.interrupted();
        long start = System.nanoTime();
        status.set(PARKED);
        if (mailbox.get() == null && !lanes.isClosed()) {
            LockSupport.parkNanos(this, IDLE_NANOS);
        }
        status.set(AWAKE);
        if (!lanes.isClosed()) {
            lanes.wakeOffered(2);
        }
        quantumStart = System.nanoTime();
        breaks.restart(quantumStart);
        return !lanes.isClosed() && quantumStart - start < IDLE_NANOS;
    }

    private void letOthersRun() {
        breaks.shareCarrier(crowded);
        quantumStart = System.nanoTime();
    }
}
