package dev.gatun.runtime.lanes;

import dev.gatun.runtime.threads.Log;
import java.lang.System.Logger.Level;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The lanes of one device. {@link Job} puts them to work. */
public final class Lanes {
    /** How long to do without new threads after failing to get one. */
    private static final long RETRY_NANOS = 1_000_000_000L;

    private static final int CARRIERS = Integer.getInteger(
            "jdk.virtualThreadScheduler.parallelism", Runtime.getRuntime().availableProcessors());

    private final Lane[] helpers;
    private final @Nullable ThreadFactory factory;
    private final AtomicBoolean warned = new AtomicBoolean();
    private volatile long retryAt = System.nanoTime();
    private volatile boolean closed;

    public Lanes(LaneSettings settings) {
        factory = settings.factory();
        helpers = new Lane[settings.count() - 1];
        for (int i = 0; i < helpers.length; i++) {
            helpers[i] = new Lane(this, i + 1);
        }
    }

    /** The number of lanes, the caller's included. */
    public int count() {
        return helpers.length + 1;
    }

    /** Tells the threads to end. No job may be running. */
    public void close() {
        closed = true;
        for (Lane lane : helpers) {
            lane.wake();
        }
    }

    /** Whether the lanes other than the caller's are enough to occupy every carrier. */
    boolean fillCarriers() {
        return helpers.length >= CARRIERS;
    }

    boolean isClosed() {
        return closed;
    }

    boolean offer(int lane, Job job) {
        return helpers[lane - 1].offer(job);
    }

    /**
     * Wakes some parked lanes that have an offer. A caller wakes one, and each of those two more. A wake can take tens of
     * microseconds, so a caller that woke them all would find the first ones parked again at its next launch.
     */
    void wakeOffered(int most) {
        for (int k = 0, woken = 0; k < helpers.length && woken < most; k++) {
            woken += helpers[k].hasOffer() && helpers[k].wake() ? 1 : 0;
        }
    }

    void revoke(Job job) {
        for (Lane lane : helpers) {
            lane.revoke(job);
        }
    }

    /** Starts a thread for a lane. Returns false if that fails, which slows launches and does nothing worse. */
    boolean start(Lane lane) {
        if (System.nanoTime() - retryAt < 0) {
            return false;
        }
        Throwable failure;
        try {
            Thread thread = factory == null ? newVirtualThread(lane) : factory.newThread(lane);
            if (thread != null) {
                thread.start();
                return true;
            }
            failure = new NullPointerException("the thread factory returned null");
        } catch (RuntimeException | Error e) {
            failure = e;
        }
        retryAt = System.nanoTime() + RETRY_NANOS;
        if (!warned.getAndSet(true)) {
            Log.write(Level.WARNING, "A lane could not start, so launches use fewer threads", failure);
        }
        return false;
    }

    /** Inherits nothing, so it keeps neither the first caller's thread-locals nor its context class loader. */
    private static Thread newVirtualThread(Lane lane) {
        return Thread.ofVirtual()
                .name("gatun-lane")
                .inheritInheritableThreadLocals(false)
                .unstarted(lane);
    }
}
