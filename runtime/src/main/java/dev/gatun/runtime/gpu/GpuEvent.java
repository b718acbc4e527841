package dev.gatun.runtime.gpu;

/** A point in a {@link GpuStream}. It can be recorded again, whether or not it has passed. */
public interface GpuEvent extends Awaited {
    /** Waits as {@link GpuStream#await} does. */
    void await();

    /** Both events are timed, and have passed. */
    long nanosSince(GpuEvent earlier);

    /** Does not throw. */
    void destroy();
}
