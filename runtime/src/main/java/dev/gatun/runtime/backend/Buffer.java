package dev.gatun.runtime.backend;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The memory of one device array. */
public interface Buffer {
    /** The address that kernels use. */
    long address();

    /**
     * The memory as the host sees it, or null if the host can only copy it. The segment may be kept: after {@link
     * #free}, using it throws {@link IllegalStateException}.
     */
    @Nullable
    MemorySegment view();

    /** Copies a whole Java array to a byte offset, and returns when every channel would see it. */
    void write(long offset, Object array);

    /** Fills a whole Java array from a byte offset. */
    void read(long offset, Object array);

    /** Called once, when no launch or copy uses the memory. Does not throw. */
    void free();
}
