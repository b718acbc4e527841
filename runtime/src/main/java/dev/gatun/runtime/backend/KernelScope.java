package dev.gatun.runtime.backend;

/**
 * Marks the threads that are running a kernel as plain Java.
 *
 * <p>Such a thread is part of a launch. It must not wait for a turn or for a device to close, since it could be waiting
 * for itself, and it may go on using an array that was closed after its launch began.
 */
public final class KernelScope {
    private static final ThreadLocal<Boolean> INSIDE = new ThreadLocal<>();

    private KernelScope() {}

    public static boolean isInside() {
        return Boolean.TRUE.equals(INSIDE.get());
    }

    /** Returns the value to pass to {@link #exit}. */
    public static boolean enter() {
        boolean outer = isInside();
        INSIDE.set(true);
        return outer;
    }

    public static void exit(boolean outer) {
        INSIDE.set(outer);
    }
}
