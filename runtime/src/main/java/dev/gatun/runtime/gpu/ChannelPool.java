package dev.gatun.runtime.gpu;

import dev.gatun.runtime.backend.Scratch;
import dev.gatun.runtime.lanes.LaneSettings;
import dev.gatun.runtime.lanes.Lanes;
import dev.gatun.runtime.memory.MemoryPool;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A device's channels, made as callers need them and up to a limit, however many threads there are. The back end's own
 * device memory is allocated here too.
 */
final class ChannelPool implements Scratch.Source {
    /** More streams than this add no concurrency on the GPU, and each channel pins some megabytes. */
    private static final int MAX_CHANNELS = 16;

    /** Channels keep at most this fraction of the device's memory between launches. */
    private static final int KEPT_SCRATCH_DIVISOR = 8;

    private final GpuContext context;
    private final String deviceName;
    private final AtomicLong scratchBudget;
    private final Semaphore permits = new Semaphore(MAX_CHANNELS);
    private final ReentrantLock lock = new ReentrantLock();

    /** A stack, so that a lone caller keeps getting the channel whose buffers have grown to suit it. */
    private final Deque<GpuChannel> idle = new ArrayDeque<>(MAX_CHANNELS);

    private final Lanes lanes;

    /** The lanes help to copy Java arrays. */
    ChannelPool(GpuContext context, String deviceName, long memoryBytes, LaneSettings settings) {
        this.lanes = new Lanes(new LaneSettings(Math.min(settings.count(), HostCopy.MOST_LANES), settings.factory()));
        this.context = context;
        this.deviceName = deviceName;
        this.scratchBudget = new AtomicLong(memoryBytes / KEPT_SCRATCH_DIVISOR);
    }

    Lanes lanes() {
        return lanes;
    }

    /** Waits, through interrupts, while all channels are taken. */
    GpuChannel take() {
        permits.acquireUninterruptibly();
        GpuChannel channel;
        lock.lock();
        try {
            channel = idle.pollFirst();
        } finally {
            lock.unlock();
        }
        try {
            return channel != null ? channel : GpuChannel.create(context, this, new Scratch(this, scratchBudget));
        } catch (RuntimeException | Error e) {
            permits.release();
            throw e;
        }
    }

    void giveBack(GpuChannel channel) {
        lock.lock();
        try {
            idle.addFirst(channel);
        } finally {
            lock.unlock();
        }
        permits.release();
    }

    /** Makes room for a new channel in place of one that was taken and destroyed. */
    void forgetOne() {
        permits.release();
    }

    /** Returns device memory with any content. The size is positive. */
    long allocate(long bytes) {
        long address = context.tryAllocate(bytes);
        return address != 0 ? address : MemoryPool.insist(deviceName, false, bytes, () -> context.tryAllocate(bytes));
    }

    @Override
    public long allocateScratch(long bytes) {
        return allocate(bytes);
    }

    @Override
    public void freeScratch(long address) {
        context.free(address);
    }

    /** No channel may be taken. */
    void close() {
        lanes.close();
        lock.lock();
        try {
            for (GpuChannel channel : idle) {
                channel.destroy();
            }
            idle.clear();
        } finally {
            lock.unlock();
        }
    }

    void freeIdleScratch() {
        lock.lock();
        try {
            for (GpuChannel channel : idle) {
                channel.freeScratch();
            }
        } finally {
            lock.unlock();
        }
    }
}
