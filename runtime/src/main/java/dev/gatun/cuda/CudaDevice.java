package dev.gatun.cuda;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.DeviceException;
import dev.gatun.DeviceStream;
import dev.gatun.LaunchTarget;
import dev.gatun.runtime.cuda.CudaGpu;
import dev.gatun.runtime.cuda.ForeignModule;
import dev.gatun.runtime.cuda.RuntimeCompiler;
import dev.gatun.runtime.image.ModuleImage;
import dev.gatun.runtime.image.SourceText;
import dev.gatun.runtime.trace.Trace;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The CUDA side of an open {@link Device}: its attributes, modules of existing kernels, and the handles that other CUDA
 * libraries need. It is thread-safe, and has no life of its own: it works until the device is closed.
 *
 * <p>Every method that asks the driver throws {@link IllegalStateException} once the device is closed, {@link CudaException}
 * if the driver reports an error, and {@link dev.gatun.DeviceLostException} after a sticky one.
 */
public final class CudaDevice {
    private final CudaGpu gpu;

    private CudaDevice(CudaGpu gpu) {
        this.gpu = gpu;
    }

    /**
     * {@return the CUDA side of a device}
     *
     * @param device a device {@code cuda:N}
     * @throws IllegalArgumentException if the device is of another kind
     */
    public static CudaDevice of(Device device) {
        return new CudaDevice(new CudaGpu(Objects.requireNonNull(device, "device")));
    }

    /** {@return why {@link #compile} cannot work on this machine, or nothing if NVRTC is installed} */
    public static Optional<String> compilerUnavailable() {
        return RuntimeCompiler.problem();
    }

    /** {@return the device, which makes arrays and streams} */
    public Device device() {
        return gpu.device();
    }

    /**
     * {@return the value of an attribute}
     *
     * @param attribute which one
     */
    public int attribute(CudaAttribute attribute) {
        return gpu.attribute(attribute.code());
    }

    /**
     * {@return the value of an attribute that {@link CudaAttribute} lacks}
     *
     * @param code its {@code CUdevice_attribute} in {@code cuda.h}
     */
    public int attribute(int code) {
        return gpu.attribute(code);
    }

    /** {@return the compute capability as in {@code sm_90}: ten times the major number, plus the minor} */
    public int computeCapability() {
        return 10 * attribute(CudaAttribute.COMPUTE_CAPABILITY_MAJOR)
                + attribute(CudaAttribute.COMPUTE_CAPABILITY_MINOR);
    }

    /** {@return the number of multiprocessors} */
    public int multiprocessors() {
        return attribute(CudaAttribute.MULTIPROCESSOR_COUNT);
    }

    /** {@return the newest CUDA that the driver supports, such as 12040 for 12.4} */
    public int driverVersion() {
        return gpu.driverVersion();
    }

    /** {@return the bytes of the GPU's memory that no process holds; what Gatun keeps for later arrays counts as held} */
    public long freeMemory() {
        return gpu.memory()[0];
    }

    /** {@return the bytes of the GPU's memory} */
    public long totalMemory() {
        return gpu.memory()[1];
    }

    /**
     * Loads a file of PTX, a cubin or a fatbin. Its content tells which.
     *
     * @param file what {@code nvcc --ptx}, {@code --cubin} or {@code --fatbin} wrote
     * @return the module
     * @throws IOException if the file cannot be read
     * @throws IllegalArgumentException if it has none of those formats, or is a binary that is cut short
     * @throws CudaException if the driver rejects it, with the log of the driver's compiler
     */
    public CudaModule load(Path file) throws IOException {
        return module(ModuleImage.of(file.toString(), ModuleImage.read(file)), "");
    }

    /**
     * Loads PTX, a cubin or a fatbin, such as a resource of a jar.
     *
     * @param image the content of such a file
     * @return the module
     * @throws IllegalArgumentException if it has none of those formats, or is a binary that is cut short
     * @throws CudaException if the driver rejects it, with the log of the driver's compiler
     */
    public CudaModule load(byte[] image) {
        return module(ModuleImage.of("the image", image.clone()), "");
    }

    /**
     * Loads PTX.
     *
     * @param ptx the text itself
     * @return the module
     * @throws IllegalArgumentException if it is not PTX
     * @throws CudaException if the driver rejects it, with the log of the driver's compiler
     */
    public CudaModule loadPtx(String ptx) {
        return module(ModuleImage.ofPtx("the PTX text", ptx), "");
    }

    /**
     * Compiles CUDA C++ for this GPU with NVRTC, and loads it. The source has device code only, and instantiates its templates
     * explicitly. It may include the headers of an installed toolkit.
     *
     * @param source the text itself
     * @param options NVRTC's, such as {@code -DTILE=16}, {@code -Iinclude} or {@code --use_fast_math}
     * @return the module
     * @throws CudaCompileException if NVRTC rejects the source or an option, with its log
     * @throws DeviceException if NVRTC is {@linkplain #compilerUnavailable() not installed}
     */
    public CudaModule compile(String source, String... options) {
        return compile("source.cu", SourceText.tidy(source), List.of(options));
    }

    /**
     * Compiles a file as {@link #compile(String, String...)} does. It may include the files beside it.
     *
     * @param file CUDA C++
     * @param options NVRTC's
     * @return the module
     * @throws IOException if the file cannot be read
     * @throws CudaCompileException if NVRTC rejects the source or an option, with its log
     * @throws DeviceException if NVRTC is {@linkplain #compilerUnavailable() not installed}
     */
    public CudaModule compile(Path file, String... options) throws IOException {
        String source = SourceText.decode(ModuleImage.read(file));
        List<String> all = new ArrayList<>(List.of(options));
        all.add("--include-path=" + file.toAbsolutePath().getParent());
        return compile(file.toString(), source, all);
    }

    /** {@return the {@code CUcontext}, which is the GPU's primary context, and so also the CUDA runtime's} */
    public MemorySegment contextHandle() {
        return gpu.contextHandle();
    }

    /**
     * {@return a stream's {@code CUstream}, which is also a {@code cudaStream_t}} It is valid until the stream is closed.
     * Gatun does not know which arrays the work uses that others queue on it; {@link #enqueue} tells it.
     *
     * @param stream a stream of this device
     * @throws IllegalArgumentException if the stream is of another device
     * @throws IllegalStateException if the stream is closed, or makes a recording
     */
    public MemorySegment streamHandle(DeviceStream stream) {
        return gpu.streamHandle(stream);
    }

    /**
     * Runs code on the calling thread with this GPU's context current, as {@code cublasCreate} or a raw call of the driver
     * needs. A virtual thread stays on its carrier meanwhile, even if it blocks. The code must not use another GPU's device.
     *
     * @param work the code; what it throws is thrown here
     */
    public void inContext(Runnable work) {
        gpu.inContext(Objects.requireNonNull(work, "work"));
    }

    /**
     * Lets another library queue work in a stream's order, and keeps the memory of some arrays until that work has run.
     *
     * {@snippet :
     * cuda.enqueue(stream, handle -> {
     *     cublas.setStream(handle);
     *     cublas.sgemm(n, a.unsafeAddress(), b.unsafeAddress(), c.unsafeAddress());
     * }, a, b, c);
     * }
     *
     * <p>The code runs as in {@link #inContext}, before this returns, unless the stream has a fault and skips its work. It must
     * not call the stream's own methods. In a recording it runs later, whenever a graph is captured, and must then only queue
     * work. With the device for a target, this waits for the work.
     *
     * @param target a stream of this device, or the device
     * @param work is given the {@code CUstream} to queue on; what it throws is thrown here
     * @param arrays those that the work uses
     * @throws IllegalArgumentException if the target or an array is of another device
     * @throws IllegalStateException if the target or an array is closed
     */
    public void enqueue(LaunchTarget target, Consumer<MemorySegment> work, DeviceArray<?>... arrays) {
        gpu.enqueue(target, Objects.requireNonNull(work, "work"), arrays);
    }

    /** {@return the device's name} */
    @Override
    public String toString() {
        return device().name();
    }

    private CudaModule compile(String name, String source, List<String> options) {
        Trace.Compile event = Trace.compile();
        RuntimeCompiler.Result result = RuntimeCompiler.compile(name, source, options, computeCapability());
        if (event != null) {
            event.finish(device().name(), name, "nvrtc");
        }
        return module(result.image(), result.log());
    }

    private CudaModule module(ModuleImage image, String log) {
        return new CudaModule(ForeignModule.load(gpu, image), log);
    }
}
