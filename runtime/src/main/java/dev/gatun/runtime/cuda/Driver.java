package dev.gatun.runtime.cuda;

import dev.gatun.DeviceException;
import dev.gatun.bindings.CudaLibrary;
import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.cuda.CudaException;
import dev.gatun.runtime.threads.Rethrow;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/** The driver's calls that need no context, and its error codes. Every function here and in {@link Context} is in 12.0. */
final class Driver {
    static final int SUCCESS = 0;

    private static final int NAME_BYTES = 256;

    private static final MethodType HANDLE_GETTER = MethodType.methodType(MethodHandle.class);

    /** Every function that an open device calls, in the order in which a first launch needs them. */
    private static final List<String> REQUIRED = List.of(
            "cuDeviceGetCount",
            "cuDeviceGet",
            "cuDriverGetVersion",
            "cuDeviceTotalMem_v2",
            "cuDeviceGetAttribute",
            "cuDevicePrimaryCtxRetain",
            "cuCtxSetCurrent",
            "cuStreamCreate",
            "cuMemAlloc_v2",
            "cuMemAllocHost_v2",
            "cuMemsetD8Async",
            "cuMemcpyAsync",
            "cuStreamSynchronize",
            "cuStreamQuery",
            "cuLinkCreate_v2",
            "cuLinkAddData_v2",
            "cuLinkComplete",
            "cuLinkDestroy",
            "cuModuleLoadDataEx",
            "cuModuleGetFunction",
            "cuLaunchKernel",
            "cuFuncSetAttribute",
            "cuFuncGetAttribute",
            "cuEventCreate",
            "cuEventRecord",
            "cuEventSynchronize",
            "cuEventQuery",
            "cuEventDestroy_v2",
            "cuModuleUnload",
            "cuMemFree_v2",
            "cuMemFreeHost",
            "cuStreamDestroy_v2",
            "cuDevicePrimaryCtxRelease_v2",
            "cuEventElapsedTime",
            "cuStreamWaitEvent",
            "cuCtxGetCurrent",
            "cuDeviceGetName",
            "cuGetErrorName",
            "cuGetErrorString");

    private Driver() {}

    /**
     * Links every function that an open device may call, which takes tens of milliseconds for each new signature.
     *
     * <p>A thread does this while the driver starts. Opening a device does it again, because linking may park a virtual
     * thread, and so must not happen between setting a context and the call that needs it.
     */
    static void link() {
        for (String function : REQUIRED) {
            require(function);
        }
    }

    /**
     * Links one function, by its versioned name, or says that the driver lacks it. Calling an absent function through the
     * bindings would throw an Error.
     */
    static void require(String function) {
        requirePresent(function);
        try {
            MethodHandle getter = MethodHandles.lookup().findStatic(Cuda.class, function + "$handle", HANDLE_GETTER);
            var _ = (MethodHandle) getter.invokeExact();
        } catch (Throwable e) {
            throw Rethrow.asItIs(e);
        }
    }

    private static void requirePresent(String function) {
        if (!CudaLibrary.provides(function)) {
            throw new DeviceException("the NVIDIA driver has no function " + function + "; install a newer release");
        }
    }

    /** Starts the driver, and returns the number of devices. */
    static int start() {
        requirePresent("cuInit");
        for (String function : REQUIRED) {
            requirePresent(function);
        }
        check("cuInit", Cuda.cuInit(0));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment count = arena.allocate(ValueLayout.JAVA_INT);
            check("cuDeviceGetCount", Cuda.cuDeviceGetCount(count));
            return count.get(ValueLayout.JAVA_INT, 0);
        }
    }

    /** The CUDA version that the driver supports, such as 12040. */
    static int version() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment version = arena.allocate(ValueLayout.JAVA_INT);
            check("cuDriverGetVersion", Cuda.cuDriverGetVersion(version));
            return version.get(ValueLayout.JAVA_INT, 0);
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

    /** Comes directly after the call, on its OS thread, since a sticky error counts against the current context's GPU. */
    static void check(String call, int result) {
        if (result != SUCCESS) {
            throw exception(call, result, "");
        }
    }

    /** As {@link #check}, for a query. */
    static boolean isReady(String call, int result) {
        if (result == Cuda.CUDA_ERROR_NOT_READY()) {
            return false;
        }
        check(call, result);
        return true;
    }

    /** What {@link #check} throws. The detail, such as a compiler's log, may be empty. */
    static DeviceException exception(String call, int result, String detail) {
        Health health = Errors.isSticky(result) ? Health.ofCurrentContext() : null;
        CudaException failure = Errors.of(call, result, detail);
        return health == null ? failure : health.after(failure);
    }

    /** Returns text such as {@code cuInit failed with CUDA_ERROR_NO_DEVICE (no CUDA-capable device is detected)}. */
    static String failure(String call, int result) {
        return String.valueOf(Errors.of(call, result, "").getMessage());
    }

    static int attribute(int device, int attribute) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(ValueLayout.JAVA_INT);
            check("cuDeviceGetAttribute", Cuda.cuDeviceGetAttribute(value, attribute, device));
            return value.get(ValueLayout.JAVA_INT, 0);
        }
    }
}
