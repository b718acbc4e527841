package dev.gatun.runtime.gpu;

import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.Channel;
import dev.gatun.runtime.backend.CompiledBackend;
import dev.gatun.runtime.backend.Queue;
import dev.gatun.runtime.backend.Step;
import dev.gatun.runtime.lanes.LaneSettings;
import org.jspecify.annotations.Nullable;

/** An open GPU, but for how its kernels are compiled and what it can do. */
public abstract class GpuBackend implements CompiledBackend {
    /** Closed arrays keep at most this fraction of the memory from other processes. */
    private static final int CACHE_DIVISOR = 8;

    private final String name;
    private final long memoryBytes;
    private final GpuContext context;
    private final ChannelPool channels;
    private final Markers markers;
    private final CopyKernels copies;

    /** Takes the context over. */
    protected GpuBackend(String name, GpuContext context, long memoryBytes, LaneSettings lanes) {
        this.name = name;
        this.context = context;
        this.memoryBytes = memoryBytes;
        markers = new Markers(context);
        copies = new CopyKernels(context);
        channels = new ChannelPool(context, name, memoryBytes, lanes);
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final long capacity() {
        return memoryBytes;
    }

    @Override
    public final long cacheBytes() {
        return memoryBytes / CACHE_DIVISOR;
    }

    @Override
    public final @Nullable Buffer allocate(long bytes) {
        // Drivers refuse a size of zero.
        long address = context.tryAllocate(Math.max(1, bytes));
        return address == 0 ? null : new GpuBuffer(context, channels, address, true);
    }

    @Override
    public final Buffer borrow(long address, long bytes) {
        return new GpuBuffer(context, channels, address, false);
    }

    @Override
    public final void trim() {
        channels.freeIdleScratch();
    }

    @Override
    public final Queue newQueue() {
        return new GpuQueue(context, KernelStream.create(context, channels, 0), markers, copies);
    }

    @Override
    public final Channel channel() {
        return channels.take();
    }

    @Override
    public final void close() {
        copies.close();
        markers.close();
        channels.close();
        context.release();
    }

    /** Whether a buffer is pinned memory that this GPU's kernels reach. */
    final boolean reachesPinned(Buffer buffer) {
        return buffer instanceof PinnedBuffer pinned && pinned.isKin(context);
    }

    /** Queues work on a channel's stream, and waits for it. */
    final void run(Step.Foreign work) {
        GpuChannel channel = channels.take();
        try {
            channel.run(work);
        } finally {
            channel.release();
        }
    }
}
