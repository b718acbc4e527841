package dev.gatun.runtime.launch;

import dev.gatun.runtime.backend.JavaArrays;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** Remembers the segments over recently used Java arrays, so that a launch makes none, without keeping the arrays. */
final class HeapSegments {
    private record Entry(WeakReference<Object> array, WeakReference<MemorySegment> segment) {}

    private final @Nullable Entry[] entries;
    private int oldest;

    /** Has room for two sets of arrays, since programs often alternate between two. */
    HeapSegments(int arrayUses) {
        entries = new Entry[2 * arrayUses];
    }

    MemorySegment of(Object array) {
        for (Entry entry : entries) {
            if (entry != null && entry.array().refersTo(array)) {
                MemorySegment segment = entry.segment().get();
                if (segment != null) {
                    return segment;
                }
            }
        }
        MemorySegment segment = JavaArrays.segment(array);
        entries[oldest] = new Entry(new WeakReference<>(array), new WeakReference<>(segment));
        oldest = (oldest + 1) % entries.length;
        return segment;
    }
}
