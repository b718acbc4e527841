package dev.gatun.runtime.jvm;

import dev.gatun.runtime.backend.Buffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A device array in a shared arena, which needs no native access and is limited by neither heap nor direct memory. */
public final class ArenaBuffer implements Buffer {
    private static final int ALIGNMENT = 64;

    private final Arena arena;
    private final MemorySegment memory;

    private ArenaBuffer(Arena arena, MemorySegment memory) {
        this.arena = arena;
        this.memory = memory;
    }

    @SuppressWarnings("MustBeClosedChecker") // free closes it.
    public static @Nullable ArenaBuffer allocate(long bytes) {
        Arena arena = Arena.ofShared();
        try {
            return new ArenaBuffer(arena, arena.allocate(bytes, ALIGNMENT));
        } catch (OutOfMemoryError _) {
            arena.close();
            return null;
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // free closes it.
    static ArenaBuffer borrow(long address, long bytes) {
        Arena arena = Arena.ofShared();
        return new ArenaBuffer(arena, MemorySegment.ofAddress(address).reinterpret(bytes, arena, null));
    }

    /** Native memory as a segment of a user's arena, which runs an action when it is closed. */
    public static MemorySegment lend(long address, long bytes, Arena arena, Runnable onClose) {
        return MemorySegment.ofAddress(address).reinterpret(bytes, arena, _ -> onClose.run());
    }

    @Override
    public long address() {
        return memory.address();
    }

    @Override
    public MemorySegment view() {
        return memory;
    }

    @Override
    public void free() {
        arena.close();
    }
}
