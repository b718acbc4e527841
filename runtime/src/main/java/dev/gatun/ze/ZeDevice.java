package dev.gatun.ze;

import dev.gatun.Device;
import dev.gatun.runtime.image.ModuleImage;
import dev.gatun.runtime.image.SpirvImage;
import dev.gatun.runtime.ze.UserModule;
import dev.gatun.runtime.ze.ZeGpu;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * The Level Zero side of an open {@link Device}. It is thread-safe, and has no life of its own: it works until the device is
 * closed.
 *
 * <p>A method that asks the driver throws {@link IllegalStateException} once the device is closed, {@link ZeException} if the driver
 * reports an error, and {@link dev.gatun.DeviceLostException} after the GPU has been reset.
 */
public final class ZeDevice {
    private final ZeGpu gpu;

    private ZeDevice(ZeGpu gpu) {
        this.gpu = gpu;
    }

    /**
     * {@return the Level Zero side of a device}
     *
     * @param device a device {@code ze:N}
     * @throws IllegalArgumentException if the device is of another kind
     */
    public static ZeDevice of(Device device) {
        return new ZeDevice(new ZeGpu(Objects.requireNonNull(device, "device")));
    }

    /** {@return the device, which makes arrays and streams} */
    public Device device() {
        return gpu.device();
    }

    /** {@return whether kernels can compute with {@code double}} Without that they can still copy doubles. */
    public boolean hasDoubles() {
        return gpu.hardware().features().doubles();
    }

    /** {@return whether kernels can use atomics on {@code long} and {@code double}} */
    public boolean hasLongAtomics() {
        return gpu.hardware().features().longAtomics();
    }

    /** {@return whether the GPU is part of the processor, and shares its memory} */
    public boolean isIntegrated() {
        return gpu.hardware().integrated();
    }

    /** {@return the number of execution units, or vector engines} */
    public int executionUnits() {
        return gpu.hardware().executionUnits();
    }

    /** {@return the bytes of the GPU's memory} */
    public long totalMemory() {
        return gpu.hardware().memoryBytes();
    }

    /**
     * Builds a file of SPIR-V for this GPU.
     *
     * @param file a binary module for the kernel execution model with 64-bit addresses, as OpenCL C compiles to
     * @param flags for the driver's compiler, such as {@code -ze-opt-large-register-file}
     * @return the module
     * @throws IOException if the file cannot be read
     * @throws IllegalArgumentException if it is no such module, is cut short, or needs doubles or 64-bit atomics that the GPU lacks
     * @throws ZeException if the driver rejects it, with the log of the driver's compiler
     */
    public ZeModule load(Path file, String... flags) throws IOException {
        return module(SpirvImage.of(file.toString(), ModuleImage.read(file)), flags);
    }

    /**
     * Builds SPIR-V, such as a resource of a jar, as {@link #load(Path, String...)} does.
     *
     * @param spirv the content of such a file
     * @param flags for the driver's compiler
     * @return the module
     * @throws IllegalArgumentException if it is no such module, is cut short, or needs doubles or 64-bit atomics that the GPU lacks
     * @throws ZeException if the driver rejects it, with the log of the driver's compiler
     */
    public ZeModule load(byte[] spirv, String... flags) {
        return module(SpirvImage.of("the image", spirv), flags);
    }

    /** {@return the {@code ze_context_handle_t} that the device's arrays belong to, which is valid until the device is closed} */
    public MemorySegment contextHandle() {
        return gpu.contextHandle();
    }

    /** {@return the {@code ze_device_handle_t}} */
    public MemorySegment deviceHandle() {
        return gpu.hardware().device();
    }

    /** {@return the {@code ze_driver_handle_t}} */
    public MemorySegment driverHandle() {
        return gpu.hardware().driver();
    }

    /** {@return the device's name} */
    @Override
    public String toString() {
        return device().name();
    }

    private ZeModule module(SpirvImage image, String[] flags) {
        return new ZeModule(UserModule.load(gpu, image, List.of(flags)));
    }
}
