package dev.gatun.runtime.cuda;

import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.runtime.gpu.GpuEvent;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A {@code CUevent}. */
final class CudaEvent implements GpuEvent {
    private final Context context;
    private final MemorySegment handle;

    CudaEvent(Context context, boolean timed) {
        this.context = context;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
            int flags = timed ? Cuda.CU_EVENT_DEFAULT() : Cuda.CU_EVENT_DISABLE_TIMING();
            context.enter();
            Driver.check("cuEventCreate", Cuda.cuEventCreate(out, flags));
            handle = out.get(ValueLayout.ADDRESS, 0);
        }
    }

    MemorySegment handle() {
        return handle;
    }

    @Override
    public boolean hasPassed() {
        context.enter();
        return Driver.isReady("cuEventQuery", Cuda.cuEventQuery(handle));
    }

    @Override
    public void await() {
        if (Thread.currentThread().isVirtual()) {
            poll();
        } else {
            context.enter();
            Driver.check("cuEventSynchronize", Cuda.cuEventSynchronize(handle));
        }
    }

    @Override
    public long nanosSince(GpuEvent earlier) {
        MemorySegment start = ((CudaEvent) earlier).handle;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment millis = arena.allocate(ValueLayout.JAVA_FLOAT);
            context.enter();
            Driver.check("cuEventElapsedTime", Cuda.cuEventElapsedTime(millis, start, handle));
            return Math.round(millis.get(ValueLayout.JAVA_FLOAT, 0) * 1e6);
        }
    }

    @Override
    public void destroy() {
        if (context.tryEnter()) {
            Context.warn("cuEventDestroy", Cuda.cuEventDestroy_v2(handle));
        }
    }
}
