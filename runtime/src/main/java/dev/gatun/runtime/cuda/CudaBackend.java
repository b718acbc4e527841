package dev.gatun.runtime.cuda;

import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.jit.Variant;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ptx.PtxEmitter;
import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.Channel;
import dev.gatun.runtime.backend.Code;
import dev.gatun.runtime.backend.CompiledBackend;

/** One open {@code cuda:N} device. */
final class CudaBackend implements CompiledBackend {
    private final String name;
    private final int device;
    private final int maxSharedBytes;
    private final Context context;
    private final ChannelPool channels;

    CudaBackend(String name, int ordinal) {
        this.name = name;
        device = Driver.device(ordinal);
        long memoryBytes = Driver.memoryBytes(device);
        maxSharedBytes = Math.max(
                CudaCode.USUAL_SHARED_BYTES,
                Driver.attribute(device, Cuda.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN()));
        context = new Context(device);
        Driver.link();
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
        Function function = variant.function();
        int sharedBytes = function.sharedBytes() == Function.SIZED_AT_LAUNCH ? maxSharedBytes : function.sharedBytes();
        return new CudaCode(context, PtxEmitter.emit(function), PtxEmitter.entryName(function), sharedBytes);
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
        channels.close();
        context.release();
    }
}
