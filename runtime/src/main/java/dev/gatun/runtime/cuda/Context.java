package dev.gatun.runtime.cuda;

import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.runtime.threads.Log;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.locks.LockSupport;

/**
 * The driver's calls on one GPU's primary context, which other CUDA libraries in the process share.
 *
 * <p>The current context belongs to the OS thread, and a virtual thread changes its carrier whenever it parks. So each
 * call comes directly after {@link #enter}, with its arguments ready beforehand.
 *
 * <p>Methods that give something back log a failure and do not throw: after a sticky error, a device must still close.
 */
final class Context {
    /** A virtual thread polls this long, which covers a small kernel, before it gives up its carrier. */
    private static final long POLL_NANOS = 40_000;

    /** It then parks for this fraction of its wait so far, which bounds the share of time lost by oversleeping. */
    private static final int PARK_DIVISOR = 16;

    private static final long MAX_PARK_NANOS = 1_000_000;
    private static final int JIT_LOG_BYTES = 16 << 10;

    private final int device;
    private final Health health;
    private final MemorySegment handle;

    Context(int device) {
        this.device = device;
        health = Health.of(device);
        health.requireAlive();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
            int result = Cuda.cuDevicePrimaryCtxRetain(out, device);
            if (result != Driver.SUCCESS) {
                throw health.after(Errors.of("cuDevicePrimaryCtxRetain", result, ""));
            }
            handle = out.get(ValueLayout.ADDRESS, 0);
        }
        health.register(handle);
    }

    MemorySegment handle() {
        return handle;
    }

    void release() {
        int result = Cuda.cuDevicePrimaryCtxRelease_v2(device);
        if (!Errors.isSticky(result)) {
            warn("cuDevicePrimaryCtxRelease", result);
        }
    }

    /** Returns 0 if the device is out of memory. The size is positive, and the result is aligned to 256 bytes. */
    long tryAllocate(long bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.JAVA_LONG);
            enter();
            int result = Cuda.cuMemAlloc_v2(out, bytes);
            if (result == Cuda.CUDA_ERROR_OUT_OF_MEMORY()) {
                return 0;
            }
            Driver.check("cuMemAlloc", result);
            return out.get(ValueLayout.JAVA_LONG, 0);
        }
    }

    void free(long address) {
        if (tryEnter()) {
            warn("cuMemFree", Cuda.cuMemFree_v2(address));
        }
    }

    /** Returns pinned memory with any content. With unified addressing, kernels reach it at the same address. */
    MemorySegment allocatePinned(long bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
            enter();
            Driver.check("cuMemAllocHost", Cuda.cuMemAllocHost_v2(out, bytes));
            return out.get(ValueLayout.ADDRESS, 0).reinterpret(bytes);
        }
    }

    void freePinned(MemorySegment memory) {
        if (tryEnter()) {
            warn("cuMemFreeHost", Cuda.cuMemFreeHost(memory));
        }
    }

    /** Returns a stream that does not wait for the default stream, which belongs to other libraries. */
    MemorySegment createStream() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
            int flags = Cuda.CU_STREAM_NON_BLOCKING();
            enter();
            Driver.check("cuStreamCreate", Cuda.cuStreamCreate(out, flags));
            return out.get(ValueLayout.ADDRESS, 0);
        }
    }

    /** Waits for the stream's work first, so that the memory which that uses can be freed afterwards. */
    void destroyStream(MemorySegment stream) {
        if (tryEnter()) {
            warn("cuStreamSynchronize", Cuda.cuStreamSynchronize(stream));
        }
        if (tryEnter()) {
            warn("cuStreamDestroy", Cuda.cuStreamDestroy_v2(stream));
        }
    }

    MemorySegment createEvent(boolean timed) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
            int flags = timed ? Cuda.CU_EVENT_DEFAULT() : Cuda.CU_EVENT_DISABLE_TIMING();
            enter();
            Driver.check("cuEventCreate", Cuda.cuEventCreate(out, flags));
            return out.get(ValueLayout.ADDRESS, 0);
        }
    }

    void destroyEvent(MemorySegment event) {
        if (tryEnter()) {
            warn("cuEventDestroy", Cuda.cuEventDestroy_v2(event));
        }
    }

    /** Loads a cubin, or compiles and loads PTX. A failure's message has the compiler's log. */
    MemorySegment loadModule(byte[] code) {
        return loadModule(code, "");
    }

    /** The heading goes before the log. */
    MemorySegment loadModule(byte[] code, String heading) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
            MemorySegment image = arena.allocate(code.length + 1L, 16).copyFrom(MemorySegment.ofArray(code));
            MemorySegment log = arena.allocate(JIT_LOG_BYTES);
            MemorySegment options = arena.allocateFrom(
                    ValueLayout.JAVA_INT,
                    Cuda.CU_JIT_ERROR_LOG_BUFFER(),
                    Cuda.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES(),
                    Cuda.CU_JIT_GENERATE_LINE_INFO());
            // Each value takes the place of a pointer, whatever its type.
            MemorySegment values = arena.allocateFrom(ValueLayout.JAVA_LONG, log.address(), JIT_LOG_BYTES - 1L, 1);
            enter();
            int result = Cuda.cuModuleLoadDataEx(out, image, 3, options, values);
            if (result != Driver.SUCCESS) {
                throw Driver.exception("cuModuleLoadDataEx", result, heading + log.getString(0));
            }
            return out.get(ValueLayout.ADDRESS, 0);
        }
    }

    MemorySegment function(MemorySegment module, String name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
            MemorySegment text = arena.allocateFrom(name);
            enter();
            Driver.check("cuModuleGetFunction", Cuda.cuModuleGetFunction(out, module, text));
            return out.get(ValueLayout.ADDRESS, 0);
        }
    }

    /** Lets launches of a function have more shared memory than the 48 KiB that all may. */
    void allowSharedBytes(MemorySegment function, int bytes) {
        int attribute = Cuda.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES();
        enter();
        Driver.check("cuFuncSetAttribute", Cuda.cuFuncSetAttribute(function, attribute, bytes));
    }

    void unloadModule(MemorySegment module) {
        if (tryEnter()) {
            warn("cuModuleUnload", Cuda.cuModuleUnload(module));
        }
    }

    void queueZeroFill(long address, long bytes, MemorySegment stream) {
        enter();
        Driver.check("cuMemsetD8Async", Cuda.cuMemsetD8Async(address, (byte) 0, bytes, stream));
    }

    /** Each address is of device or pinned memory; the driver tells which. */
    void queueCopy(long target, long source, long bytes, MemorySegment stream) {
        enter();
        Driver.check("cuMemcpyAsync", Cuda.cuMemcpyAsync(target, source, bytes, stream));
    }

    /** The driver has read the parameters when this returns. */
    void queueKernel(
            MemorySegment function, Tiling tiling, int sharedBytes, MemorySegment parameters, MemorySegment stream) {
        int gridX = tiling.blocks(0);
        int gridY = tiling.blocks(1);
        int gridZ = tiling.blocks(2);
        int blockX = tiling.threads(0);
        int blockY = tiling.threads(1);
        int blockZ = tiling.threads(2);
        MemorySegment extra = MemorySegment.NULL;
        enter();
        Driver.check(
                "cuLaunchKernel",
                Cuda.cuLaunchKernel(
                        function, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes, stream, parameters, extra));
    }

    void queueEvent(MemorySegment event, MemorySegment stream) {
        enter();
        Driver.check("cuEventRecord", Cuda.cuEventRecord(event, stream));
    }

    /** The event may be of another context. */
    void queueWait(MemorySegment event, MemorySegment stream) {
        enter();
        Driver.check("cuStreamWaitEvent", Cuda.cuStreamWaitEvent(stream, event, 0));
    }

    boolean hasPassed(MemorySegment event) {
        enter();
        int result = Cuda.cuEventQuery(event);
        if (result == Cuda.CUDA_ERROR_NOT_READY()) {
            return false;
        }
        Driver.check("cuEventQuery", result);
        return true;
    }

    /** Both events are timed, and have passed. */
    float millisBetween(MemorySegment start, MemorySegment end) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.JAVA_FLOAT);
            enter();
            Driver.check("cuEventElapsedTime", Cuda.cuEventElapsedTime(out, start, end));
            return out.get(ValueLayout.JAVA_FLOAT, 0);
        }
    }

    void awaitStream(MemorySegment stream) {
        if (Thread.currentThread().isVirtual()) {
            poll(stream, false);
        } else {
            enter();
            Driver.check("cuStreamSynchronize", Cuda.cuStreamSynchronize(stream));
        }
    }

    void awaitEvent(MemorySegment event) {
        if (Thread.currentThread().isVirtual()) {
            poll(event, true);
        } else {
            enter();
            Driver.check("cuEventSynchronize", Cuda.cuEventSynchronize(event));
        }
    }

    /** Waits without holding a carrier, as a blocking downcall would. An interrupt stays set. */
    private void poll(MemorySegment awaited, boolean isEvent) {
        long start = System.nanoTime();
        boolean interrupted = false;
        try {
            while (true) {
                enter();
                int result = isEvent ? Cuda.cuEventQuery(awaited) : Cuda.cuStreamQuery(awaited);
                if (result != Cuda.CUDA_ERROR_NOT_READY()) {
                    Driver.check(isEvent ? "cuEventQuery" : "cuStreamQuery", result);
                    return;
                }
                long waited = System.nanoTime() - start;
                if (waited > POLL_NANOS) {
                    interrupted |= Thread.interrupted();
                    LockSupport.parkNanos(this, Math.min(waited / PARK_DIVISOR, MAX_PARK_NANOS));
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void enter() {
        health.requireAlive();
        Driver.check("cuCtxSetCurrent", Cuda.cuCtxSetCurrent(handle));
    }

    boolean tryEnter() {
        // A lost context refuses even to free, and all that it has goes when it is released.
        if (health.isLost()) {
            return false;
        }
        int result = Cuda.cuCtxSetCurrent(handle);
        warn("cuCtxSetCurrent", result);
        return result == Driver.SUCCESS;
    }

    /** A driver that is shutting down with the process has freed everything already. */
    static void warn(String call, int result) {
        if (result != Driver.SUCCESS && result != Cuda.CUDA_ERROR_DEINITIALIZED()) {
            Log.write(
                    Level.WARNING,
                    String.valueOf(Driver.exception(call, result, "").getMessage()));
        }
    }
}
