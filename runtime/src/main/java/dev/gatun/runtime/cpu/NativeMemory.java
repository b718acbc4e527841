package dev.gatun.runtime.cpu;

import dev.gatun.bindings.libc.Libc;
import dev.gatun.runtime.backend.HostMemory;
import dev.gatun.runtime.memory.MemoryPool;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Zeroed, aligned memory from the C heap, which the JVM's limits on heap and direct memory do not count. */
final class NativeMemory {
    /**
     * The whole address space, in which an offset is an address. A loop should work on a slice: with a segment this
     * long, HotSpot's range check elimination can deoptimise the loop again and again.
     */
    static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    static final int PAGE_BYTES = 4096;

    /** From this size on, a block contains at least one whole huge page. */
    private static final long HUGE_BYTES = 4L << 20;

    /** Smaller requests are not worth comparing with the size of the machine. */
    private static final long SUSPECT_BYTES = 1L << 30;

    private NativeMemory() {}

    /** The alignment is a power of two, at least 16. */
    static long allocate(long bytes, int alignment) {
        long address = tryAllocate(bytes, alignment);
        return address != 0 ? address : MemoryPool.insist("cpu", true, bytes, () -> tryAllocate(bytes, alignment));
    }

    /** Returns 0 if there is too little. */
    static long tryAllocate(long bytes, int alignment) {
        // A system that overcommits would grant this, and kill the process when it is used.
        if (bytes > SUSPECT_BYTES && bytes > HostMemory.capacity()) {
            return 0;
        }
        long block = Libc.calloc(1, bytes + alignment).address();
        if (block == 0) {
            return 0;
        }
        // The block is aligned to 16 itself, so there is room before the result to remember where it starts.
        long address = (block + alignment) & -alignment;
        ALL.set(ValueLayout.JAVA_LONG, address - Long.BYTES, block);
        if (bytes >= HUGE_BYTES) {
            long firstPage = (address + PAGE_BYTES - 1) & -PAGE_BYTES;
            long span = (address + bytes - firstPage) & -PAGE_BYTES;
            // Only advice: a system without huge pages refuses it, and the memory works all the same.
            Libc.madvise(MemorySegment.ofAddress(firstPage), span, Libc.MADV_HUGEPAGE());
        }
        return address;
    }

    static void free(long address) {
        Libc.free(MemorySegment.ofAddress(ALL.get(ValueLayout.JAVA_LONG, address - Long.BYTES)));
    }
}
