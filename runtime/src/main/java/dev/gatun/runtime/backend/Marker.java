package dev.gatun.runtime.backend;

/** A point in a {@link Queue}'s work. Any thread may use it until it is released. */
public interface Marker {
    /** Whether all that came before it has run or been skipped. */
    boolean isDone();

    /** Waits until it is done. A virtual thread gives up its carrier meanwhile, and an interrupt stays set. */
    void await();

    /** The device's time from another marker to this one. Both are timed, done, and of one device. */
    long nanosSince(Marker earlier);

    /** Called once, before the device closes. Does not throw. */
    void release();
}
