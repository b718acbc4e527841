package dev.gatun.runtime.cuda;

import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.runtime.gpu.Awaited;
import dev.gatun.runtime.gpu.GpuCode;
import dev.gatun.runtime.gpu.GpuEvent;
import dev.gatun.runtime.gpu.GpuStream;
import dev.gatun.runtime.gpu.Tiling;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A {@code CUstream} that does not wait for the default stream, which belongs to other libraries. */
final class CudaStream implements GpuStream, Awaited {
    private final Context context;
    private final MemorySegment handle;

    /** The driver takes the address of each parameter, and Gatun's kernels have one. */
    private final MemorySegment parameters = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG);

    CudaStream(Context context) {
        this.context = context;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
            int flags = Cuda.CU_STREAM_NON_BLOCKING();
            context.enter();
            Driver.check("cuStreamCreate", Cuda.cuStreamCreate(out, flags));
            handle = out.get(ValueLayout.ADDRESS, 0);
        }
    }

    @Override
    public MemorySegment handle() {
        return handle;
    }

    @Override
    public void zeroFill(long address, long bytes) {
        context.enter();
        Driver.check("cuMemsetD8Async", Cuda.cuMemsetD8Async(address, (byte) 0, bytes, handle));
    }

    @Override
    public void copy(long target, long source, long bytes) {
        context.enter();
        Driver.check("cuMemcpyAsync", Cuda.cuMemcpyAsync(target, source, bytes, handle));
    }

    @Override
    public void launch(GpuCode code, long[] slots, Tiling tiling, int sharedBytes, MemorySegment block) {
        MemorySegment function = ((CudaCode) code).function(slots);
        parameters.set(ValueLayout.JAVA_LONG, 0, block.address());
        int gridX = tiling.blocks(0);
        int gridY = tiling.blocks(1);
        int gridZ = tiling.blocks(2);
        int blockX = tiling.threads(0);
        int blockY = tiling.threads(1);
        int blockZ = tiling.threads(2);
        MemorySegment extra = MemorySegment.NULL;
        context.enter();
        Driver.check(
                "cuLaunchKernel",
                Cuda.cuLaunchKernel(
                        function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, handle, parameters, extra));
    }

    @Override
    public void record(GpuEvent event) {
        MemorySegment recorded = ((CudaEvent) event).handle();
        context.enter();
        Driver.check("cuEventRecord", Cuda.cuEventRecord(recorded, handle));
    }

    @Override
    public void waitFor(GpuEvent event) {
        MemorySegment awaited = ((CudaEvent) event).handle();
        context.enter();
        Driver.check("cuStreamWaitEvent", Cuda.cuStreamWaitEvent(handle, awaited, 0));
    }

    @Override
    public boolean hasPassed() {
        context.enter();
        return Driver.isReady("cuStreamQuery", Cuda.cuStreamQuery(handle));
    }

    @Override
    public void await() {
        if (Thread.currentThread().isVirtual()) {
            poll();
        } else {
            context.enter();
            Driver.check("cuStreamSynchronize", Cuda.cuStreamSynchronize(handle));
        }
    }

    @Override
    public void destroy() {
        if (context.tryEnter()) {
            Context.warn("cuStreamSynchronize", Cuda.cuStreamSynchronize(handle));
        }
        if (context.tryEnter()) {
            Context.warn("cuStreamDestroy", Cuda.cuStreamDestroy_v2(handle));
        }
    }
}
