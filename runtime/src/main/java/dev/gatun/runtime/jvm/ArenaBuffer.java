package dev.gatun.runtime.jvm;

import dev.gatun.DeviceException;
import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.JavaArrays;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A device array in a shared arena, which needs no native access and is limited by neither heap nor direct memory. */
final class ArenaBuffer implements Buffer {
    private static final int ALIGNMENT = 64;

    private final Arena arena;
    private final MemorySegment memory;

    private ArenaBuffer(Arena arena, MemorySegment memory) {
        this.arena = arena;
        this.memory = memory;
    }

    @SuppressWarnings("MustBeClosedChecker") // free closes it.
    static ArenaBuffer allocate(long bytes) {
        Arena arena = Arena.ofShared();
        try {
            return new ArenaBuffer(arena, arena.allocate(bytes, ALIGNMENT));
        } catch (OutOfMemoryError e) {
            arena.close();
            throw new DeviceException("jvm is out of memory: it cannot allocate " + bytes + " bytes", e);
        }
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
    public void write(long offset, Object array) {
        JavaArrays.copyOut(array, 0, memory, offset, JavaArrays.byteSize(array));
    }

    @Override
    public void read(long offset, Object array) {
        JavaArrays.copyIn(memory, offset, array, 0, JavaArrays.byteSize(array));
    }

    @Override
    public void free() {
        arena.close();
    }
}
