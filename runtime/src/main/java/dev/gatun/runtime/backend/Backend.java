package dev.gatun.runtime.backend;

import org.jspecify.annotations.Nullable;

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

    /** The most items in a group. */
    default int maxGroupSize() {
        return Groups.MAX_SIZE;
    }

    /** A power of two, up to 32. */
    default int subgroupSize() {
        return 32;
    }

    default boolean hasTensorCores() {
        return false;
    }

    /** Whether the device's memory is the host's. New memory is then zero, and the system may promise more than it has. */
    default boolean sharesHostMemory() {
        return false;
    }

    /** The size of the device's memory. */
    default long capacity() {
        return HostMemory.capacity();
    }

    /** How many bytes of closed arrays are kept for new ones, unless the user says. */
    default long cacheBytes() {
        return 256L << 20;
    }

    /** Returns null if the device has too little memory. The size may be 0. */
    @Nullable
    Buffer allocate(long bytes);

    /** Zeroed memory of the host that this device copies fastest, or null. It may outlive the back end. */
    default @Nullable Buffer allocatePinned(long bytes) {
        return allocate(bytes);
    }

    /** Memory of this device that someone else owns, and that the buffer therefore does not free. */
    Buffer borrow(long address, long bytes);

    /** Frees what the back end keeps only to save time. Does not throw. */
    default void trim() {}

    default Queue newQueue() {
        return new HostQueue(this);
    }

    /** Called once, when all queues, buffers, code and channels have been given back. Does not throw. */
    void close();
}
