package dev.gatun.runtime.launch;

import dev.gatun.runtime.backend.KernelScope;
import dev.gatun.runtime.threads.Countdown;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * A launch's place among all launches of the process that write the same Java arrays. It is reusable.
 *
 * <p>Under one lock, a turn puts itself behind the last turn of each of its arrays. It therefore waits only for turns
 * that came before it, which rules out a cycle and makes the order first come, first served. A turn that ends wakes
 * just those directly behind it.
 */
final class Turn {
    /** About the length of a short launch: parking and waking would take longer. */
    private static final long SPIN_NANOS = 2_000;

    /** Before JDK 24, a virtual thread that waits inside {@code synchronized} keeps its carrier. */
    private static final boolean MONITORS_PIN = Runtime.version().feature() < 24;

    /** A monitor, since a thread that parked for a lock might find no carrier when the lock is passed to it. */
    private static final Object LOCK = new Object();

    private static final IdentityHashMap<Object, Turn> LAST = new IdentityHashMap<>();

    private final List<Object> arrays = new ArrayList<>();
    private final List<Turn> successors = new ArrayList<>();
    private final Countdown predecessors = new Countdown();
    private boolean queued;

    /** Adds an array that the launch writes; adding it twice does no harm. */
    void add(Object array) {
        arrays.add(array);
    }

    /** Waits, through interrupts, until every earlier turn on these arrays has ended. */
    void await() {
        if (arrays.isEmpty()) {
            return;
        }
        try {
            synchronized (LOCK) {
                // A launch from inside a kernel could be waiting for the launch that it is part of.
                if (hasPredecessor() && KernelScope.isInside()) {
                    return;
                }
                queued = true;
                for (int i = 0; i < arrays.size(); i++) {
                    Turn previous = LAST.put(arrays.get(i), this);
                    if (previous != null && !previous.equals(this)) {
                        previous.successors.add(this);
                        predecessors.add();
                    }
                }
            }
        } finally {
            predecessors.await(SPIN_NANOS);
        }
    }

    /**
     * Whether the holder must stay on its carrier, which it does by holding a monitor. If it left, threads that wait for
     * this turn inside {@code synchronized} could take every carrier, and it would never run again.
     */
    boolean needsCarrier() {
        return MONITORS_PIN && queued && Thread.currentThread().isVirtual();
    }

    /** Lets the next turns go, and forgets the arrays. May be called without {@link #await}. */
    void end() {
        if (queued) {
            queued = false;
            synchronized (LOCK) {
                for (int i = 0; i < arrays.size(); i++) {
                    LAST.remove(arrays.get(i), this);
                }
            }
            // Nothing can find this turn any more, so its successors are final.
            for (int i = 0; i < successors.size(); i++) {
                successors.get(i).predecessors.arrive();
            }
            successors.clear();
        }
        arrays.clear();
    }

    private boolean hasPredecessor() {
        for (int i = 0; i < arrays.size(); i++) {
            if (LAST.containsKey(arrays.get(i))) {
                return true;
            }
        }
        return false;
    }
}
