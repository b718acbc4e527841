package dev.gatun.runtime.cuda;

import dev.gatun.DeviceException;
import dev.gatun.bindings.cuda.Cuda;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The driver's calls that need no context, and its error codes. Every function here and in {@link Context} is in 12.0. */
final class Driver {
    static final int SUCCESS = 0;

    private static final int NAME_BYTES = 256;

    private Driver() {}

    /**
     * Links every function that an open device may call, which takes tens of milliseconds for each new signature.
     *
     * <p>A thread does this while the driver starts. Opening a device does it again, because linking may park a virtual
     * thread, and so must not happen between setting a context and the call that needs it.
     */
    static void link() {
        // In the order in which a first launch needs them.
        Cuda.cuDeviceGetCount$handle();
        Cuda.cuDeviceGet$handle();
        Cuda.cuDeviceTotalMem_v2$handle();
        Cuda.cuDeviceGetAttribute$handle();
        Cuda.cuDevicePrimaryCtxRetain$handle();
        Cuda.cuCtxSetCurrent$handle();
        Cuda.cuStreamCreate$handle();
        Cuda.cuMemAlloc_v2$handle();
        Cuda.cuMemAllocHost_v2$handle();
        Cuda.cuMemsetD8Async$handle();
        Cuda.cuMemcpyAsync$handle();
        Cuda.cuStreamSynchronize$handle();
        Cuda.cuStreamQuery$handle();
        Cuda.cuModuleLoadDataEx$handle();
        Cuda.cuModuleGetFunction$handle();
        Cuda.cuLaunchKernel$handle();
        Cuda.cuFuncSetAttribute$handle();
        Cuda.cuEventCreate$handle();
        Cuda.cuEventRecord$handle();
        Cuda.cuEventSynchronize$handle();
        Cuda.cuEventQuery$handle();
        Cuda.cuEventElapsedTime$handle();
        Cuda.cuStreamWaitEvent$handle();
        Cuda.cuEventDestroy_v2$handle();
        Cuda.cuModuleUnload$handle();
        Cuda.cuMemFree_v2$handle();
        Cuda.cuMemFreeHost$handle();
        Cuda.cuStreamDestroy_v2$handle();
        Cuda.cuDevicePrimaryCtxRelease_v2$handle();
    }

    /** Starts the driver, and returns the number of devices. */
    static int start() {
        check("cuInit", Cuda.cuInit(0));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(ValueLayout.JAVA_INT);
            check("cuDeviceGetCount", Cuda.cuDeviceGetCount(count));
            return count.get(ValueLayout.JAVA_INT, 0);
        }
    }

    static int device(int ordinal) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment device = arena.allocate(ValueLayout.JAVA_INT);
            check("cuDeviceGet", Cuda.cuDeviceGet(device, ordinal));
            return device.get(ValueLayout.JAVA_INT, 0);
        }
    }

    static long memoryBytes(int device) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(ValueLayout.JAVA_LONG);
            check("cuDeviceTotalMem", Cuda.cuDeviceTotalMem_v2(bytes, device));
            return bytes.get(ValueLayout.JAVA_LONG, 0);
        }
    }

    static String describe(int device) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(NAME_BYTES);
            check("cuDeviceGetName", Cuda.cuDeviceGetName(name, NAME_BYTES - 1, device));
            return name.getString(0) + ", compute capability "
                    + attribute(device, Cuda.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR()) + "."
                    + attribute(device, Cuda.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR()) + ", "
                    + (memoryBytes(device) >> 20) + " MiB";
        }
    }

    static void check(String call, int result) {
        if (result != SUCCESS) {
            throw new DeviceException(failure(call, result));
        }
    }

    /** Returns text such as {@code cuInit failed with CUDA_ERROR_NO_DEVICE (no CUDA-capable device is detected)}. */
    static String failure(String call, int result) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(ValueLayout.ADDRESS);
            String name = Cuda.cuGetErrorName(result, text) == SUCCESS ? string(text) : "error " + result;
            String meaning = Cuda.cuGetErrorString(result, text) == SUCCESS ? " (" + string(text) + ")" : "";
            return call + " failed with " + name + meaning;
        }
    }

    static int attribute(int device, int attribute) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(ValueLayout.JAVA_INT);
            check("cuDeviceGetAttribute", Cuda.cuDeviceGetAttribute(value, attribute, device));
            return value.get(ValueLayout.JAVA_INT, 0);
        }
    }

    private static String string(MemorySegment pointer) {
        MemorySegment text = pointer.get(ValueLayout.ADDRESS, 0);
        return text.address() == 0 ? "" : text.reinterpret(Integer.MAX_VALUE).getString(0);
    }
}
