package dev.gatun.runtime.cuda;

import dev.gatun.DeviceException;
import dev.gatun.DeviceLostException;
import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.cuda.CudaException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Whether a GPU has had a sticky error. All devices that are opened on it share its context, and so this. */
final class Health {
    private static final Map<Integer, Health> BY_DEVICE = new ConcurrentHashMap<>();

    private static final Map<Long, Health> BY_CONTEXT = new ConcurrentHashMap<>();

    private final String name;
    private volatile @Nullable CudaException loss;

    private Health(String name) {
        this.name = name;
    }

    /** A {@code CUdevice} is its GPU's ordinal. */
    static Health of(int device) {
        BY_DEVICE.putIfAbsent(device, new Health("cuda:" + device));
        return Objects.requireNonNull(BY_DEVICE.get(device));
    }

    /** Null if the calling OS thread has no context that a device was opened on. */
    static @Nullable Health ofCurrentContext() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment context = arena.allocate(ValueLayout.JAVA_LONG);
            boolean known = Cuda.cuCtxGetCurrent(context) == Driver.SUCCESS;
            return known ? BY_CONTEXT.get(context.get(ValueLayout.JAVA_LONG, 0)) : null;
        }
    }

    void register(MemorySegment context) {
        BY_CONTEXT.put(context.address(), this);
    }

    boolean isLost() {
        return loss != null;
    }

    void requireAlive() {
        CudaException cause = loss;
        if (cause != null) {
            throw lost(cause);
        }
    }

    /** Takes note of a call's failure, and returns what to throw for it. */
    synchronized DeviceException after(CudaException failure) {
        if (loss == null && Errors.isSticky(failure.code())) {
            loss = failure;
        }
        CudaException cause = loss;
        return cause == null ? failure : lost(cause);
    }

    private DeviceLostException lost(CudaException cause) {
        return new DeviceLostException(name + " is lost until this process ends: " + cause.getMessage(), cause);
    }
}
