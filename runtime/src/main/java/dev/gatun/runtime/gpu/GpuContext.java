package dev.gatun.runtime.gpu;

import dev.gatun.jit.ir.Function;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/**
 * A driver's calls on one GPU, from any thread. Methods that give something back log a failure and do not throw, since a lost
 * device must still close.
 */
public interface GpuContext {
    /** Work that was captured once, and can be queued again and again. */
    interface Graph {
        void queue(GpuStream stream);

        void destroy();
    }

    /** Returns 0 if the device is out of memory. The size is positive, and the result is aligned to 256 bytes. */
    long tryAllocate(long bytes);

    void free(long address);

    /** Returns pinned memory with any content, which kernels reach at the same address. */
    MemorySegment allocatePinned(long bytes);

    void freePinned(MemorySegment memory);

    GpuStream newStream();

    GpuEvent newEvent(boolean timed);

    /** Compiles and loads a kernel that uses no shared memory. */
    GpuCode build(Function function);

    /** Whether this one's streams can use the other's events and pinned memory. */
    boolean isKin(GpuContext other);

    /** Whether this one's streams can copy to and from the other's device memory. */
    boolean reaches(GpuContext other);

    /** Whether there is {@link #capture}. */
    default boolean hasGraphs() {
        return false;
    }

    /** Returns a graph of what {@code work} queues on the stream that it is given. */
    default Graph capture(Consumer<GpuStream> work) {
        throw new UnsupportedOperationException("this driver has no graphs");
    }

    void release();
}
