package dev.gatun.runtime.backend;

/** A kernel loaded on one device. Its device holds it, so it must not refer to the IR, which holds the user's classes. */
public interface Code {
    /** Loads whatever else a launch with these slots needs, so that the launch only has to queue. */
    default void prepare(long[] slots) {}

    /** Called once, from any thread, when the code is not running. Does not throw. */
    void release();
}
