package dev.gatun.runtime.launch;

import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.jvm.ArenaBuffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Host memory that a user's arena holds one use of, in effect: closing the arena closes this, and queued copies keep the
 * memory until they have run. It belongs to no device, so that closing one leaves no segment dangling.
 */
public final class Pinned extends Resource {
    private static final ConcurrentSkipListMap<Long, Pinned> BY_ADDRESS = new ConcurrentSkipListMap<>();

    private final Buffer buffer;
    private final long bytes;

    private Pinned(Buffer buffer, long bytes) {
        this.buffer = buffer;
        this.bytes = bytes;
    }

    /** Takes over the buffer, also if the arena is closed or another thread's. */
    static MemorySegment lend(Buffer buffer, long bytes, Arena arena) {
        Pinned pinned = new Pinned(buffer, bytes);
        BY_ADDRESS.put(buffer.address(), pinned);
        try {
            return ArenaBuffer.lend(buffer.address(), bytes, arena, pinned::close);
        } catch (RuntimeException | Error e) {
            pinned.close();
            throw e;
        }
    }

    /**
     * Returns the memory that a segment lies in, with a use begun, or null if it is not pinned.
     *
     * @throws IllegalStateException if the segment's arena is closed
     * @throws WrongThreadException if it is confined to another thread
     */
    public static @Nullable Pinned use(MemorySegment segment) {
        Map.Entry<Long, Pinned> entry = segment.isNative() ? BY_ADDRESS.floorEntry(segment.address()) : null;
        Pinned pinned = entry == null ? null : entry.getValue();
        if (pinned != null && (pinned.offsetOf(segment) > pinned.bytes - segment.byteSize() || !pinned.tryUse())) {
            pinned = null;
        }
        // This comes second, since the address of a closed segment may be that of newer memory.
        try {
            Transfers.checkAccess(segment, "A copy cannot use a segment");
        } catch (RuntimeException e) {
            if (pinned != null) {
                pinned.endUse();
            }
            throw e;
        }
        return pinned;
    }

    public Buffer buffer() {
        return buffer;
    }

    /** Where a segment that lies in this memory starts in its buffer. */
    public long offsetOf(MemorySegment segment) {
        return segment.address() - buffer.address();
    }

    @Override
    protected void dispose() {
        BY_ADDRESS.remove(buffer.address(), this);
        buffer.free();
    }
}
