package dev.gatun.runtime.launch;

import dev.gatun.runtime.backend.KernelScope;
import dev.gatun.runtime.threads.Countdown;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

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

    private static final ReentrantLock LOCK = new ReentrantLock();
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
        LOCK.lock();
        try {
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
        } finally {
            LOCK.unlock();
            predecessors.await(SPIN_NANOS);
        }
    }

    /** Lets the next turns go, and forgets the arrays. May be called without {@link #await}. */
    void end() {
        if (queued) {
            queued = false;
            LOCK.lock();
            try {
                for (int i = 0; i < arrays.size(); i++) {
                    LAST.remove(arrays.get(i), this);
                }
            } finally {
                LOCK.unlock();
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
