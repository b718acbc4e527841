package dev.gatun.runtime.gpu;

import dev.gatun.runtime.backend.JavaArrays;
import dev.gatun.runtime.lanes.Job;
import dev.gatun.runtime.lanes.Lanes;
import dev.gatun.runtime.lanes.Pace;
import dev.gatun.runtime.lanes.Work;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies between pinned memory and a Java array or a segment, on several lanes if it is large. One thread moves a fraction of
 * what the bus does. It serves one caller at a time.
 */
final class HostCopy implements Work {
    /** More lanes than this would only share the same memory bandwidth. */
    static final int MOST_LANES = 8;

    /** An item of the work, which takes some microseconds. */
    private static final int PIECE_BYTES = 64 << 10;

    /** A shorter copy is over before another lane has woken. */
    private static final int SHARED_BYTES = 512 << 10;

    private final Job job;
    private final Pace pace = new Pace();
    private @Nullable Object host;
    private long hostOffset;
    private MemorySegment pinned = MemorySegment.NULL;
    private long pinnedOffset;
    private long bytes;
    private boolean toPinned;

    HostCopy(Lanes lanes) {
        job = new Job(lanes, this, 1);
    }

    void copy(Object host, long hostOffset, MemorySegment pinned, long pinnedOffset, long bytes, boolean toPinned) {
        this.host = host;
        this.hostOffset = hostOffset;
        this.pinned = pinned;
        this.pinnedOffset = pinnedOffset;
        this.bytes = bytes;
        this.toPinned = toPinned;
        long pieces = Math.ceilDiv(bytes, PIECE_BYTES);
        try {
            if (bytes < SHARED_BYTES || JavaArrays.isConfined(host)) {
                run(0, 0, pieces);
            } else {
                job.run(pieces, pace, pieces);
            }
        } finally {
            this.host = null;
        }
    }

    @Override
    public boolean run(int lane, long begin, long end) {
        Object memory = Objects.requireNonNull(host);
        long start = begin * PIECE_BYTES;
        long size = Math.min(end * PIECE_BYTES, bytes) - start;
        if (toPinned) {
            JavaArrays.copyOut(memory, hostOffset + start, pinned, pinnedOffset + start, size);
        } else {
            JavaArrays.copyIn(pinned, pinnedOffset + start, memory, hostOffset + start, size);
        }
        return true;
    }
}
