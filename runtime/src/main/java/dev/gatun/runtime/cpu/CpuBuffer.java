package dev.gatun.runtime.cpu;

import dev.gatun.runtime.backend.Buffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A device array in native memory.
 *
 * <p>The host's view has a shared arena, whose closing waits out any access that is under way. That takes tens of
 * microseconds, so only an array whose elements the host has touched gets one.
 */
final class CpuBuffer implements Buffer {
    private static final int ALIGNMENT = 128;

    private record View(Arena arena, MemorySegment memory) {}

    private final long address;
    private final long bytes;
    private final AtomicReference<@Nullable View> view = new AtomicReference<>();

    private final boolean owned;

    private CpuBuffer(long address, long bytes, boolean owned) {
        this.address = address;
        this.bytes = bytes;
        this.owned = owned;
    }

    static @Nullable CpuBuffer allocate(long bytes) {
        long address = NativeMemory.tryAllocate(bytes, ALIGNMENT);
        return address == 0 ? null : new CpuBuffer(address, bytes, true);
    }

    static CpuBuffer borrow(long address, long bytes) {
        return new CpuBuffer(address, bytes, false);
    }

    @Override
    public long address() {
        return address;
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // free closes it.
    public MemorySegment view() {
        View current = view.get();
        while (current == null) {
            // An arena that loses the race owns nothing, and needs no closing.
            Arena arena = Arena.ofShared();
            view.compareAndSet(
                    null, new View(arena, MemorySegment.ofAddress(address).reinterpret(bytes, arena, null)));
            current = view.get();
        }
        return current.memory();
    }

    @Override
    public MemorySegment hostMemory() {
        return NativeMemory.ALL.asSlice(address, bytes);
    }

    @Override
    public void free() {
        View current = view.get();
        if (current != null) {
            current.arena().close();
        }
        if (owned) {
            NativeMemory.free(address);
        }
    }
}
