package dev.gatun.runtime.backend;

import java.util.concurrent.atomic.AtomicLong;

/**
 * A channel's device memory for copies of Java arrays. It is kept from one launch to the next as long as all the
 * channels of a device together stay within a budget.
 */
public final class Scratch {
    /** Where the memory comes from. Addresses are multiples of {@link Channel#SCRATCH_ALIGNMENT}. */
    public interface Source {
        long allocateScratch(long bytes);

        /** Does not throw. */
        void freeScratch(long address);
    }

    private static final long MIN_BYTES = 1 << 16;

    private final Source source;
    private final AtomicLong budget;
    private long address;
    private long capacity;
    private boolean withinBudget;

    /** The budget is the number of bytes that the device's channels may still keep. */
    public Scratch(Source source, AtomicLong budget) {
        this.source = source;
        this.budget = budget;
    }

    /** Returns the address of at least this many bytes. Earlier content and addresses are lost. */
    public long reserve(long bytes) {
        if (capacity == 0 || bytes > capacity) {
            free();
            // Rounding up by at most an eighth keeps slowly growing sizes from allocating every time.
            long step = Math.max(MIN_BYTES, Long.highestOneBit(bytes) / 8);
            long size = Math.max(1, Math.ceilDiv(bytes, step)) * step;
            address = source.allocateScratch(size);
            capacity = size;
            withinBudget = budget.addAndGet(-size) >= 0;
            if (!withinBudget) {
                budget.addAndGet(size);
            }
        }
        return address;
    }

    /** Ends a use: frees the memory unless the budget covers it. */
    public void trim() {
        if (!withinBudget) {
            free();
        }
    }

    public void free() {
        if (capacity > 0) {
            source.freeScratch(address);
            if (withinBudget) {
                budget.addAndGet(capacity);
            }
            capacity = 0;
            withinBudget = false;
        }
    }
}
