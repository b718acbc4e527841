package dev.gatun.runtime.cuda;

import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.jit.Variant;
import dev.gatun.jit.ptx.PtxEmitter;
import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.Channel;
import dev.gatun.runtime.backend.Code;
import dev.gatun.runtime.backend.CompiledBackend;
import dev.gatun.runtime.backend.Queue;

/** One open {@code cuda:N} device. */
final class CudaBackend implements CompiledBackend {
    private final String name;
    private final int device;
    private final int maxSharedBytes;
    private final Context context;
    private final ChannelPool channels;
    private final CudaMarkers markers;
    private final CopyKernels copies;

    CudaBackend(String name, int ordinal) {
        this.name = name;
        device = Driver.device(ordinal);
        long memoryBytes = Driver.memoryBytes(device);
        maxSharedBytes = Math.max(
                CudaCode.USUAL_SHARED_BYTES,
                Driver.attribute(device, Cuda.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN()));
        context = new Context(device);
        Driver.link();
        markers = new CudaMarkers(context);
        copies = new CopyKernels(context);
        channels = new ChannelPool(context, name, memoryBytes);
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
    public Buffer allocate(long bytes) {
        return CudaBuffer.zeroed(context, channels, bytes);
    }

    @Override
    public Code load(Variant variant) {
        return new CudaCode(context, variant.function(), maxSharedBytes);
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

    @Override
    public void close() {
        copies.close();
        markers.close();
        channels.close();
        context.release();
    }
}
