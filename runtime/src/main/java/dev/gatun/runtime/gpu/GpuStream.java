package dev.gatun.runtime.gpu;

import dev.gatun.runtime.backend.Step;
import java.lang.foreign.MemorySegment;

/** A driver's queue, whose work runs in order. One thread at a time queues on it. */
public interface GpuStream {
    /** The driver's own object. */
    MemorySegment handle();

    void zeroFill(long address, long bytes);

    /** Each address is of device or pinned memory. */
    void copy(long target, long source, long bytes);

    /**
     * Queues the current tile of a kernel.
     *
     * @param slots those of the block
     * @param block a {@link GpuBlock}, which the driver has read when this returns
     */
    void launch(GpuCode code, long[] slots, Tiling tiling, int sharedBytes, MemorySegment block);

    default void issue(Step.Foreign work) {
        work.issue(handle());
    }

    /** Makes the event stand for the work so far. */
    void record(GpuEvent event);

    /** Holds later work back until what the event stands for now has run. */
    void waitFor(GpuEvent event);

    /** Waits for the work so far. A virtual thread gives up its carrier meanwhile, and an interrupt stays set. */
    void await();

    /** Waits for the work first, so that the memory which that uses can be freed afterwards. Does not throw. */
    void destroy();
}
