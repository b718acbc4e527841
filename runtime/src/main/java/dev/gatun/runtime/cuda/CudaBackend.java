package dev.gatun.runtime.cuda;

import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.cuda.CudaException;
import dev.gatun.jit.Variant;
import dev.gatun.jit.ptx.PtxEmitter;
import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.Code;
import dev.gatun.runtime.gpu.GpuBackend;
import dev.gatun.runtime.gpu.PinnedBuffer;
import dev.gatun.runtime.lanes.LaneSettings;
import org.jspecify.annotations.Nullable;

/** One open {@code cuda:N} device. */
final class CudaBackend extends GpuBackend {
    private final int device;
    private final int maxSharedBytes;
    private final String target;
    private final Context context;
    private final boolean tensorCores;

    private CudaBackend(
            String name,
            int device,
            long memoryBytes,
            String target,
            int maxSharedBytes,
            Context context,
            LaneSettings lanes) {
        super(name, context, memoryBytes, lanes);
        this.device = device;
        this.target = target;
        this.maxSharedBytes = maxSharedBytes;
        this.context = context;
        tensorCores = context.architecture() >= 80;
    }

    static CudaBackend open(String name, int ordinal, LaneSettings lanes) {
        int device = Driver.device(ordinal);
        long memoryBytes = Driver.memoryBytes(device);
        String target = "sm_" + Driver.attribute(device, Cuda.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR())
                + Driver.attribute(device, Cuda.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR()) + " with driver "
                + Driver.version();
        int maxSharedBytes = Math.max(
                CudaCode.USUAL_SHARED_BYTES,
                Driver.attribute(device, Cuda.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN()));
        Context context = new Context(device);
        Driver.link();
        return new CudaBackend(name, device, memoryBytes, target, maxSharedBytes, context, lanes);
    }

    @Override
    public String description() {
        return Driver.describe(device);
    }

    /** The driver frees pinned memory with its context, so the buffer retains that for itself. */
    @Override
    public @Nullable Buffer allocatePinned(long bytes) {
        try {
            return PinnedBuffer.allocate(new Context(device), bytes);
        } catch (CudaException e) {
            if (e.code() == Cuda.CUDA_ERROR_OUT_OF_MEMORY()) {
                return null;
            }
            throw e;
        }
    }

    @Override
    public String target() {
        return target;
    }

    @Override
    public byte[] compile(Variant variant) {
        return Artifact.compile(context, variant.function()).bytes();
    }

    @Override
    public Code load(byte[] artifact) {
        return new CudaCode(context, Artifact.of(artifact), maxSharedBytes);
    }

    @Override
    public int maxSharedBytes() {
        return maxSharedBytes;
    }

    @Override
    public int subgroupSize() {
        return PtxEmitter.WARP;
    }

    /** Earlier GPUs have some, but neither for bfloat16 nor with asynchronous copies. */
    @Override
    public boolean hasTensorCores() {
        return tensorCores;
    }

    int device() {
        return device;
    }

    Context context() {
        return context;
    }
}
