package dev.gatun.runtime.gpu;

import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.JavaArrays;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Page-locked memory of the host. It has a context of its own, and so may outlive the device that made it. */
public final class PinnedBuffer implements Buffer {
    private final GpuContext context;
    private final MemorySegment memory;

    private PinnedBuffer(GpuContext context, MemorySegment memory) {
        this.context = context;
        this.memory = memory;
    }

    /** Takes the context over. */
    public static PinnedBuffer allocate(GpuContext context, long bytes) {
        try {
            MemorySegment memory = context.allocatePinned(bytes);
            JavaArrays.zero(memory);
            return new PinnedBuffer(context, memory);
        } catch (RuntimeException | Error e) {
            context.release();
            throw e;
        }
    }

    boolean isKin(GpuContext other) {
        return context.isKin(other);
    }

    @Override
    public long address() {
        return memory.address();
    }

    /** No array has this buffer, so no view has to end with it. */
    @Override
    public @Nullable MemorySegment view() {
        return null;
    }

    @Override
    public MemorySegment hostMemory() {
        return memory;
    }

    @Override
    public void free() {
        context.freePinned(memory);
        context.release();
    }
}
