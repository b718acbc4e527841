package dev.gatun.runtime.launch;

import dev.gatun.runtime.backend.Buffer;
import java.lang.foreign.MemorySegment;

/** Blocking copies between buffers of any devices and the host's memory. The caller holds both ends. */
public final class Transfers {
    /** Two devices that reach neither each other nor the host's memory exchange pieces of this size. */
    private static final int PIECE_BYTES = 8 << 20;

    private Transfers() {}

    /** The ranges may overlap. */
    public static void copy(Buffer target, long to, Buffer source, long from, long bytes) {
        long distance = target.address() + to - (source.address() + from);
        Buffer engine = target.reaches(source) ? target : source.reaches(target) ? source : null;
        if (bytes == 0) {
            return;
        }
        if (engine != null && Math.abs(distance) >= bytes) {
            engine.copy(target.address() + to, source.address() + from, bytes);
            return;
        }
        MemorySegment read = source.hostMemory();
        MemorySegment written = target.hostMemory();
        if (read != null) {
            target.write(to, read, from, bytes);
        } else if (written != null) {
            source.read(from, written, to, bytes);
        } else {
            byte[] piece = new byte[(int) Math.min(bytes, PIECE_BYTES)];
            for (long done = 0; done < bytes; done += piece.length) {
                long size = Math.min(piece.length, bytes - done);
                long at = distance > 0 ? bytes - done - size : done;
                source.read(from + at, piece, 0, size);
                target.write(to + at, piece, 0, size);
            }
        }
    }

    /** Copies a whole segment to a buffer, or from it. */
    static void copy(Buffer buffer, long offset, MemorySegment segment, boolean toBuffer) {
        if (!toBuffer && segment.isReadOnly()) {
            throw new IllegalArgumentException("Cannot copy to a read-only segment");
        }
        long bytes = segment.byteSize();
        Pinned pinned = Pinned.use(segment);
        if (pinned == null) {
            if (toBuffer) {
                buffer.write(offset, segment, 0, bytes);
            } else {
                buffer.read(offset, segment, 0, bytes);
            }
            return;
        }
        try {
            if (toBuffer) {
                copy(buffer, offset, pinned.buffer(), pinned.offsetOf(segment), bytes);
            } else {
                copy(pinned.buffer(), pinned.offsetOf(segment), buffer, offset, bytes);
            }
        } finally {
            pinned.endUse();
        }
    }

    /** Throws what the JDK would if this thread used the segment, with a message that starts as given. */
    static void checkAccess(MemorySegment segment, String refusal) {
        if (!segment.isAccessibleBy(Thread.currentThread())) {
            throw new WrongThreadException(refusal + ": its arena is confined to another thread");
        }
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException(refusal + ": its arena is closed");
        }
    }
}
