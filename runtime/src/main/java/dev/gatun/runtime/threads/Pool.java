package dev.gatun.runtime.threads;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A few idle objects, taken and given back without locks or allocation.
 *
 * <p>A thread searches from a slot chosen by its id, so it usually finds at once what it gave back. A thread-local
 * would keep one object for each of any number of virtual threads.
 */
public final class Pool<T> {
    /** A power of two, with room for an object per processor and as many whose holders are waiting. */
    private static final int SLOTS =
            4 * Integer.highestOneBit(Math.max(2, Runtime.getRuntime().availableProcessors()));

    private final AtomicReferenceArray<@Nullable T> slots = new AtomicReferenceArray<>(SLOTS);

    /** Returns null if there is no idle object. */
    public @Nullable T take() {
        int start = (int) Thread.currentThread().threadId();
        for (int i = 0; i < SLOTS; i++) {
            int slot = (start + i) & (SLOTS - 1);
            T idle = slots.get(slot);
            if (idle != null && slots.compareAndSet(slot, idle, null)) {
                return idle;
            }
        }
        return null;
    }

    /** Returns false if the pool is full and did not keep the object. */
    public boolean give(T idle) {
        int start = (int) Thread.currentThread().threadId();
        for (int i = 0; i < SLOTS; i++) {
            int slot = (start + i) & (SLOTS - 1);
            if (slots.get(slot) == null && slots.compareAndSet(slot, null, idle)) {
                return true;
            }
        }
        return false;
    }
}
