package dev.gatun.runtime.cuda;

import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.jit.Variant;
import dev.gatun.jit.ptx.PtxEmitter;
import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.Channel;
import dev.gatun.runtime.backend.Code;
import dev.gatun.runtime.backend.CompiledBackend;
import dev.gatun.runtime.backend.Queue;
import dev.gatun.runtime.backend.Step;
import dev.gatun.runtime.lanes.LaneSettings;
import org.jspecify.annotations.Nullable;

/** One open {@code cuda:N} device. */
final class CudaBackend implements CompiledBackend {
    /** Closed arrays keep at most this fraction of the memory from other processes. */
    private static final int CACHE_DIVISOR = 8;

    private final String name;
    private final long memoryBytes;
    private final int device;
    private final int maxSharedBytes;
    private final String target;
    private final Context context;
    private final ChannelPool channels;
    private final CudaMarkers markers;
    private final CopyKernels copies;

    CudaBackend(String name, int ordinal, LaneSettings lanes) {
        this.name = name;
        device = Driver.device(ordinal);
        memoryBytes = Driver.memoryBytes(device);
        target = "sm_" + Driver.attribute(device, Cuda.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR())
                + Driver.attribute(device, Cuda.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR()) + " with driver "
                + Driver.version();
        maxSharedBytes = Math.max(
                CudaCode.USUAL_SHARED_BYTES,
                Driver.attribute(device, Cuda.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN()));
        context = new Context(device);
        Driver.link();
        markers = new CudaMarkers(context);
        copies = new CopyKernels(context);
        channels = new ChannelPool(context, name, memoryBytes, lanes);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String description() {
        return Driver.describe(device);
    }

    @Override
    public long capacity() {
        return memoryBytes;
    }

    @Override
    public long cacheBytes() {
        return memoryBytes / CACHE_DIVISOR;
    }

    @Override
    public @Nullable Buffer allocate(long bytes) {
        // The driver refuses a size of zero.
        long address = context.tryAllocate(Math.max(1, bytes));
        return address == 0 ? null : new CudaBuffer(context, channels, address, true);
    }

    @Override
    public @Nullable Buffer allocatePinned(long bytes) {
        return PinnedBuffer.allocate(device, bytes);
    }

    @Override
    public Buffer borrow(long address, long bytes) {
        return new CudaBuffer(context, channels, address, false);
    }

    @Override
    public void trim() {
        channels.freeIdleScratch();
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
    public Queue newQueue() {
        return new CudaQueue(context, KernelStream.create(context, channels, 0), markers, copies);
    }

    @Override
    public int maxSharedBytes() {
        return maxSharedBytes;
    }

    @Override
    public int subgroupSize() {
        return PtxEmitter.WARP;
    }

    @Override
    public Channel channel() {
        return channels.take();
    }

    int device() {
        return device;
    }

    Context context() {
        return context;
    }

    /** Queues work on a channel's stream, and waits for it. */
    void run(Step.Foreign work) {
        CudaChannel channel = channels.take();
        try {
            channel.run(work);
        } finally {
            channel.release();
        }
    }

    @Override
    public void close() {
        copies.close();
        markers.close();
        channels.close();
        context.release();
    }
}
