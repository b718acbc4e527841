package dev.gatun.runtime.lanes;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A range cut into equal parts, each with a cursor from which any lane may claim items.
 *
 * <p>A lane starts with the same part in every launch of one size, so it finds that part's data in its own core's caches,
 * and reads it in one sweep. It turns to other parts only when its own is used up.
 */
final class Parts {
    /** A cache line of four-byte elements, so that neighbouring slices seldom write to the same line. */
    static final int ALIGNMENT = 16;

    /** Keeps the cursors on cache lines of their own. */
    private static final int SPACING = 16;

    private final AtomicLongArray cursors;

    // Set before any offer, which publishes them.
    private int count;
    private long items;
    private long partItems;

    Parts(int most) {
        cursors = new AtomicLongArray(most * SPACING);
    }

    /** Starts a new range, in about as many parts as wanted. No lane may be at work. */
    void divide(long newItems, int wanted) {
        items = newItems;
        count = (int) Math.max(1, Math.min(wanted, newItems / ALIGNMENT));
        partItems = (newItems / count) & -ALIGNMENT;
        for (int part = 0; part < count; part++) {
            cursors.setRelease(part * SPACING, part * partItems);
        }
    }

    int count() {
        return count;
    }

    int home(int lane) {
        return lane % count;
    }

    /** The first item of the part that nobody has claimed. */
    long cursor(int part) {
        return cursors.get(part * SPACING);
    }

    long end(int part) {
        return part == count - 1 ? items : (part + 1) * partItems;
    }

    /** Claims items from the cursor on, unless another lane has moved it. */
    boolean claim(int part, long cursor, long claimed) {
        return cursors.compareAndSet(part * SPACING, cursor, cursor + claimed);
    }

    void claimAll() {
        for (int part = 0; part < count; part++) {
            cursors.set(part * SPACING, end(part));
        }
    }

    long unclaimed() {
        long left = 0;
        for (int part = 0; part < count; part++) {
            left += end(part) - cursor(part);
        }
        return left;
    }

    /** The part with the most unclaimed items, or -1 if none has any. */
    int fullest() {
        int fullest = -1;
        long most = 0;
        for (int part = 0; part < count; part++) {
            long left = end(part) - cursor(part);
            if (left > most) {
                fullest = part;
                most = left;
            }
        }
        return fullest;
    }
}
