package dev.gatun.runtime.launch;

import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.JavaArrays;
import java.lang.foreign.MemorySegment;

/** A user's segment as the memory of an array. The segment guards itself against use after its arena is closed. */
record SegmentBuffer(MemorySegment view) implements Buffer {
    @Override
    public long address() {
        return view.address();
    }

    @Override
    public void write(long offset, Object host, long hostOffset, long bytes) {
        Buffer.super.write(offset, asSegment(host), hostOffset, bytes);
    }

    @Override
    public void read(long offset, Object host, long hostOffset, long bytes) {
        Buffer.super.read(offset, asSegment(host), hostOffset, bytes);
    }

    @Override
    public void free() {}

    /** The array may be the one behind the view, and only a copy between segments allows for that. */
    private static Object asSegment(Object host) {
        return host.getClass().isArray() ? JavaArrays.segment(host) : host;
    }
}
