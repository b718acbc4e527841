package dev.gatun.runtime.ze;

import dev.gatun.DeviceException;
import dev.gatun.DeviceLostException;
import dev.gatun.bindings.ze.Ze;
import dev.gatun.bindings.ze.ze_context_desc_t;
import dev.gatun.bindings.ze.ze_device_mem_alloc_desc_t;
import dev.gatun.bindings.ze.ze_host_mem_alloc_desc_t;
import dev.gatun.bindings.ze.ze_relaxed_allocation_limits_exp_desc_t;
import dev.gatun.jit.ir.Function;
import dev.gatun.runtime.gpu.GpuCode;
import dev.gatun.runtime.gpu.GpuContext;
import dev.gatun.runtime.gpu.GpuEvent;
import dev.gatun.runtime.gpu.GpuStream;
import dev.gatun.runtime.threads.Log;
import dev.gatun.ze.ZeException;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The driver's calls on one GPU. All devices that are opened on it share one Level Zero context, which lives while any of them, or
 * any of their pinned memory, has retained it.
 */
final class ZeContext implements GpuContext {
    private static final int ALIGNMENT = 256;

    private final String name;
    private final Hardware hardware;
    private final Signals signals = new Signals(this);
    private final ReentrantLock lock = new ReentrantLock();
    private int holders;
    private volatile MemorySegment handle = MemorySegment.NULL;
    private volatile @Nullable ZeException loss;

    ZeContext(String name, Hardware hardware) {
        this.name = name;
        this.hardware = hardware;
    }

    String name() {
        return name;
    }

    Hardware hardware() {
        return hardware;
    }

    MemorySegment handle() {
        return handle;
    }

    Signals signals() {
        return signals;
    }

    ZeContext retain() {
        requireAlive();
        lock.lock();
        try (Arena arena = Arena.ofConfined()) {
            if (holders == 0) {
                MemorySegment description =
                        Calls.struct(arena, ze_context_desc_t.layout(), Ze.ZE_STRUCTURE_TYPE_CONTEXT_DESC());
                handle = create("zeContextCreate", out -> Ze.zeContextCreate(hardware.driver(), description, out));
            }
            holders++;
            return this;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void release() {
        lock.lock();
        try {
            if (--holders == 0) {
                signals.destroy();
                warn("zeContextDestroy", Ze.zeContextDestroy(handle));
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public long tryAllocate(long bytes) {
        requireAlive();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment description = Calls.struct(
                    arena, ze_device_mem_alloc_desc_t.layout(), Ze.ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC());
            ze_device_mem_alloc_desc_t.pNext(description, sizeExtension(arena, bytes));
            MemorySegment out = arena.allocate(ValueLayout.JAVA_LONG);
            int result = Ze.zeMemAllocDevice(handle, description, bytes, ALIGNMENT, hardware.device(), out);
            if (isOutOfMemory(result)) {
                return 0;
            }
            check("zeMemAllocDevice", result);
            return out.get(ValueLayout.JAVA_LONG, 0);
        }
    }

    /** An integrated GPU runs out of the host's. */
    static boolean isOutOfMemory(int result) {
        return result == Calls.OUT_OF_DEVICE_MEMORY
                || result == Calls.OUT_OF_HOST_MEMORY
                || result == Calls.UNSUPPORTED_SIZE;
    }

    @Override
    public void free(long address) {
        warn("zeMemFree", Ze.zeMemFree(handle, MemorySegment.ofAddress(address)));
    }

    @Override
    public MemorySegment allocatePinned(long bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment description =
                    Calls.struct(arena, ze_host_mem_alloc_desc_t.layout(), Ze.ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC());
            ze_host_mem_alloc_desc_t.pNext(description, sizeExtension(arena, bytes));
            return create(
                            "zeMemAllocHost",
                            out -> Ze.zeMemAllocHost(handle, description, Math.max(1, bytes), ALIGNMENT, out))
                    .reinterpret(bytes);
        }
    }

    @Override
    public void freePinned(MemorySegment memory) {
        free(memory.address());
    }

    @Override
    public GpuStream newStream() {
        return new ZeStream(this);
    }

    @Override
    public GpuEvent newEvent(boolean timed) {
        return new ZeEvent(this, timed);
    }

    @Override
    public GpuCode build(Function function) {
        return new ZeCode(this, Artifact.compile(this, function));
    }

    @Override
    public boolean isKin(GpuContext other) {
        return equals(other);
    }

    /** Two GPUs need not reach each other, so their copies go through the host. */
    @Override
    public boolean reaches(GpuContext other) {
        return equals(other);
    }

    /** Makes a call whose last argument receives a handle. */
    MemorySegment create(String name, ToIntFunction<MemorySegment> call) {
        requireAlive();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
            check(name, call.applyAsInt(out));
            return out.get(ValueLayout.ADDRESS, 0);
        }
    }

    boolean isLost() {
        return loss != null;
    }

    void requireAlive() {
        ZeException cause = loss;
        if (cause != null) {
            throw lost(cause);
        }
    }

    void check(String call, int result) {
        if (result != Calls.SUCCESS) {
            throw exception(call, result, "");
        }
    }

    /** What to throw for a failed call. The detail, such as a compiler's log, may be empty. */
    synchronized DeviceException exception(String call, int result, String detail) {
        ZeException failure = Calls.failure(call, result, detail);
        if (loss == null && (result == Calls.DEVICE_LOST || result == Calls.REQUIRES_RESET)) {
            loss = failure;
        }
        ZeException cause = loss;
        return cause == null ? failure : lost(cause);
    }

    /** For a call that gives something back. A driver that is shutting down with the process has freed everything already. */
    void warn(String call, int result) {
        if (result != Calls.SUCCESS && result != Calls.UNINITIALIZED && !isLost()) {
            Log.write(Level.WARNING, String.valueOf(exception(call, result, "").getMessage()));
        }
    }

    private DeviceLostException lost(ZeException cause) {
        return new DeviceLostException(name + " is lost until this process ends: " + cause.getMessage(), cause);
    }

    /** Many GPUs allow one allocation only 4 GiB, unless it asks for more. */
    private MemorySegment sizeExtension(Arena arena, long bytes) {
        if (bytes <= hardware.maxAllocation()) {
            return MemorySegment.NULL;
        }
        MemorySegment relaxed = Calls.struct(
                arena,
                ze_relaxed_allocation_limits_exp_desc_t.layout(),
                Ze.ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC());
        ze_relaxed_allocation_limits_exp_desc_t.flags(relaxed, Ze.ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE());
        return relaxed;
    }
}
