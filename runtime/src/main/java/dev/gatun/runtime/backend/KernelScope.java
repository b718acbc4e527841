package dev.gatun.runtime.backend;

import org.jspecify.annotations.Nullable;

/**
 * Marks the threads that are running a kernel as plain Java.
 *
 * <p>Such a thread is part of a launch. It must not wait for a turn or for a device to close, since it could be waiting
 * for itself, and it may go on using an array that was closed after its launch began.
 */
public final class KernelScope {
    /** What a launch does when one of its items may be waiting for another. */
    public interface Watch {
        /** May let other items run, and ends the item, by throwing, if its launch has failed. */
        void mayBeWaiting();
    }

    private static final ThreadLocal<@Nullable Watch> INSIDE = new ThreadLocal<>();

    private KernelScope() {}

    public static boolean isInside() {
        return INSIDE.get() != null;
    }

    /** Comes before each atomic access, since a loop of those may never end by itself. */
    public static void mayBeWaiting() {
        Watch watch = INSIDE.get();
        if (watch != null) {
            watch.mayBeWaiting();
        }
    }

    /** Returns the value to pass to {@link #exit}. */
    public static @Nullable Watch enter(Watch watch) {
        Watch outer = INSIDE.get();
        INSIDE.set(watch);
        return outer;
    }

    public static void exit(@Nullable Watch outer) {
        INSIDE.set(outer);
    }
}
