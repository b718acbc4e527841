package dev.gatun.runtime.cuda;

import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.cuda.CudaException;
import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.JavaArrays;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Page-locked memory of the host, which with unified addressing every GPU reaches. The driver frees such memory with its
 * context, so this retains the context for itself.
 */
final class PinnedBuffer implements Buffer {
    private final Context context;
    private final MemorySegment memory;

    private PinnedBuffer(Context context, MemorySegment memory) {
        this.context = context;
        this.memory = memory;
    }

    static @Nullable PinnedBuffer allocate(int device, long bytes) {
        Context context = new Context(device);
        try {
            MemorySegment memory = context.allocatePinned(bytes);
            JavaArrays.zero(memory);
            return new PinnedBuffer(context, memory);
        } catch (RuntimeException | Error e) {
            context.release();
            if (e instanceof CudaException failure && failure.code() == Cuda.CUDA_ERROR_OUT_OF_MEMORY()) {
                return null;
            }
            throw e;
        }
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
