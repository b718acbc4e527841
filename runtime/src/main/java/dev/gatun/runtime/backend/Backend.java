package dev.gatun.runtime.backend;

/**
 * One open device. It is called from many threads at once, but never after or during {@link #close}.
 *
 * <p>Sizes, indices and lifetimes have been checked by the caller. A failure is a {@link dev.gatun.DeviceException}.
 */
public sealed interface Backend permits CompiledBackend, JavaBackend {
    String name();

    String description();

    /** The default is what a core's second-level cache holds on every processor with AVX2. */
    default int maxSharedBytes() {
        return 256 << 10;
    }

    /** A power of two, up to 32. */
    default int subgroupSize() {
        return 32;
    }

    /** Returns memory that is already zero for every thread and channel. The size may be 0. */
    Buffer allocate(long bytes);

    default Queue newQueue() {
        return new HostQueue(this);
    }

    /** Called once, when all queues, buffers, code and channels have been given back. Does not throw. */
    void close();
}
