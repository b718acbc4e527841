package dev.gatun.runtime.cuda;

import dev.gatun.jit.Variant;
import dev.gatun.jit.ptx.PtxEmitter;
import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.Channel;
import dev.gatun.runtime.backend.Code;
import dev.gatun.runtime.backend.CompiledBackend;

/** One open {@code cuda:N} device. */
final class CudaBackend implements CompiledBackend {
    private final String name;
    private final int device;
    private final Context context;
    private final ChannelPool channels;

    CudaBackend(String name, int ordinal) {
        this.name = name;
        device = Driver.device(ordinal);
        long memoryBytes = Driver.memoryBytes(device);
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
        return new CudaCode(context, PtxEmitter.emit(variant.function()), PtxEmitter.entryName(variant.function()));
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
