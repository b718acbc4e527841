package dev.gatun.runtime.backend;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A run of memory. Offsets and sizes are in bytes. The <em>host side</em> of a copy is a Java array of primitives or a
 * segment, and a copy returns when every channel would see it.
 */
public interface Buffer {
    /** The address that kernels use. */
    long address();

    /**
     * The memory as the host sees it, or null if the host can only copy it. The segment may be kept: after {@link
     * #free}, using it throws {@link IllegalStateException}.
     */
    @Nullable
    MemorySegment view();

    /** Like {@link #view}, but only for a caller that keeps the buffer from being freed for as long as it has the segment. */
    default @Nullable MemorySegment hostMemory() {
        return view();
    }

    default void write(long offset, Object host, long hostOffset, long bytes) {
        JavaArrays.copyOut(host, hostOffset, Objects.requireNonNull(hostMemory()), offset, bytes);
    }

    default void read(long offset, Object host, long hostOffset, long bytes) {
        JavaArrays.copyIn(Objects.requireNonNull(hostMemory()), offset, host, hostOffset, bytes);
    }

    /** Clears the first bytes. */
    default void zero(long bytes) {
        JavaArrays.zero(Objects.requireNonNull(hostMemory()).asSlice(0, bytes));
    }

    /** Whether this buffer's device can {@link #copy} to and from another buffer without the host's help. */
    default boolean reaches(Buffer other) {
        return false;
    }

    /** Copies between ranges that do not overlap, each in this buffer or in one that it {@link #reaches}. */
    default void copy(long targetAddress, long sourceAddress, long bytes) {
        throw new UnsupportedOperationException("this buffer reaches no other");
    }

    /** Called once, when no launch or copy uses the memory. Does not throw. */
    void free();
}
