package dev.gatun.runtime.cuda;

import dev.gatun.runtime.backend.Buffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A device array in a GPU's memory. Each operation waits for its stream, since the next user may be on another. */
final class CudaBuffer implements Buffer {
    private final Context context;
    private final ChannelPool channels;
    private final long address;

    private CudaBuffer(Context context, ChannelPool channels, long address) {
        this.context = context;
        this.channels = channels;
        this.address = address;
    }

    static CudaBuffer zeroed(Context context, ChannelPool channels, long bytes) {
        // The driver refuses a size of zero.
        long size = Math.max(1, bytes);
        long address = channels.allocate(size);
        try {
            CudaChannel channel = channels.take();
            try {
                channel.zeroFill(address, size);
                channel.awaitCopies();
            } finally {
                channel.release();
            }
        } catch (RuntimeException | Error e) {
            context.free(address);
            throw e;
        }
        return new CudaBuffer(context, channels, address);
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
    public void write(long offset, Object array) {
        CudaChannel channel = channels.take();
        try {
            channel.upload(array, address + offset);
            channel.awaitCopies();
        } finally {
            channel.release();
        }
    }

    @Override
    public void read(long offset, Object array) {
        CudaChannel channel = channels.take();
        try {
            channel.download(address + offset, array);
            channel.awaitCopies();
        } finally {
            channel.release();
        }
    }

    @Override
    public void free() {
        context.free(address);
    }
}
