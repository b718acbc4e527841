package dev.gatun.runtime.memory;

import dev.gatun.runtime.backend.Buffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A buffer that a pool has handed out. Several arrays hold one while a stream's later work takes over from its earlier. */
public final class Block {
    final Buffer buffer;
    final long size;
    private final AtomicInteger holders = new AtomicInteger();
    private volatile boolean viewed;

    /** The neighbours in the pool's cache, by age. Guarded by the pool. */
    @Nullable
    Block older;

    @Nullable
    Block newer;

    Block(Buffer buffer, long size) {
        this.buffer = buffer;
        this.size = size;
    }

    public Buffer buffer() {
        return buffer;
    }

    /** Notes that a segment over the memory may be kept. Only freeing ends that segment, so no other array may follow. */
    public void markViewed() {
        viewed = true;
    }

    boolean isViewed() {
        return viewed;
    }

    void hold() {
        holders.incrementAndGet();
    }

    /** Returns whether that was the last holder. */
    boolean letGo() {
        return holders.decrementAndGet() == 0;
    }
}
