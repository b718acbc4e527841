package dev.gatun.runtime.gpu;

import dev.gatun.runtime.backend.Buffer;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A device array in a GPU's memory. Each operation waits for its stream, since the next user may be on another. */
final class GpuBuffer implements Buffer {
    private final GpuContext context;
    private final ChannelPool channels;
    private final long address;
    private final boolean owned;

    GpuBuffer(GpuContext context, ChannelPool channels, long address, boolean owned) {
        this.context = context;
        this.channels = channels;
        this.address = address;
        this.owned = owned;
    }

    @Override
    public long address() {
        return address;
    }

    @Override
    public @Nullable MemorySegment view() {
        return null;
    }

    @Override
    public void write(long offset, Object host, long hostOffset, long bytes) {
        await(channel -> channel.upload(host, hostOffset, bytes, address + offset));
    }

    @Override
    public void read(long offset, Object host, long hostOffset, long bytes) {
        await(channel -> channel.download(address + offset, host, hostOffset, bytes));
    }

    @Override
    public void zero(long bytes) {
        await(channel -> channel.zeroFill(address, bytes));
    }

    @Override
    public boolean reaches(Buffer other) {
        return other instanceof GpuBuffer buffer
                ? context.reaches(buffer.context)
                : other instanceof PinnedBuffer pinned && pinned.isKin(context);
    }

    @Override
    public void copy(long targetAddress, long sourceAddress, long bytes) {
        await(channel -> channel.copy(targetAddress, sourceAddress, bytes));
    }

    @Override
    public void free() {
        if (owned) {
            context.free(address);
        }
    }

    private void await(Consumer<GpuChannel> work) {
        GpuChannel channel = channels.take();
        try {
            work.accept(channel);
            channel.awaitCopies();
        } finally {
            channel.release();
        }
    }
}
