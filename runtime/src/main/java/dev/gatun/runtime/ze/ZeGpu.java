package dev.gatun.runtime.ze;

import dev.gatun.Device;
import dev.gatun.runtime.gpu.Gpu;
import java.lang.foreign.MemorySegment;

/** An open {@code ze:N} device as foreign code needs it. */
public final class ZeGpu extends Gpu {
    private final ZeContext context;

    /** Throws if the device is of another kind. */
    public ZeGpu(Device device) {
        super(device, ZeBackend.class, "Level Zero", "ze");
        context = ((ZeBackend) backend()).context();
    }

    public Hardware hardware() {
        return context.hardware();
    }

    public MemorySegment contextHandle() {
        return whileOpen(context::handle);
    }

    ZeContext context() {
        return context;
    }
}
