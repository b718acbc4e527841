package dev.gatun.runtime.cpu;

import dev.gatun.bindings.libc.Libc;
import dev.gatun.runtime.backend.HostMemory;
import dev.gatun.runtime.memory.MemoryPool;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.atomic.AtomicInteger;

/** Zeroed, aligned memory from the C heap or from the system, which the JVM's limits on heap and direct memory do not count. */
final class NativeMemory {
    /**
     * The whole address space, in which an offset is an address. A loop should work on a slice: with a segment this
     * long, HotSpot's range check elimination can deoptimise the loop again and again.
     */
    static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    static final int PAGE_BYTES = 4096;

    /** From this size on, a block contains at least one whole huge page. */
    private static final long HUGE_BYTES = 4L << 20;

    private static final long HUGE_PAGE_BYTES = 2L << 20;

    /** Large arrays start at different places in their pages, or the same elements of all would compete for the same sets of the caches. */
    private static final long STAGGER_BYTES = PAGE_BYTES + 640;

    private static final AtomicInteger LARGE_BLOCKS = new AtomicInteger();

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
        if (bytes >= HUGE_BYTES) {
            return tryMap(bytes, alignment);
        }
        long block = Libc.calloc(1, bytes + alignment).address();
        if (block == 0) {
            return 0;
        }
        // The block is aligned to 16 itself, so there is room before the result.
        return remembered((block + alignment) & -alignment, block, 0);
    }

    /** The C heap may hand out pages that have been touched, and so are small for good. */
    private static long tryMap(long bytes, int alignment) {
        long stagger = ((LARGE_BLOCKS.getAndIncrement() & 15) * STAGGER_BYTES + alignment) & -alignment;
        long length = HUGE_PAGE_BYTES + stagger + bytes + HUGE_PAGE_BYTES / 2;
        int access = Libc.PROT_READ() | Libc.PROT_WRITE();
        MemorySegment block =
                Libc.mmap(MemorySegment.NULL, length, access, Libc.MAP_PRIVATE() | Libc.MAP_ANONYMOUS(), -1, 0);
        if (block.address() == -1) {
            return 0;
        }
        // Only advice: a system without huge pages refuses it, and the memory works all the same.
        Libc.madvise(block, length, Libc.MADV_HUGEPAGE());
        return remembered(
                ((block.address() + HUGE_PAGE_BYTES - 1) & -HUGE_PAGE_BYTES) + stagger, block.address(), length);
    }

    /** Notes before an address where its block starts, and its length if it is mapped. */
    private static long remembered(long address, long block, long length) {
        ALL.set(ValueLayout.JAVA_LONG, address - Long.BYTES, block);
        ALL.set(ValueLayout.JAVA_LONG, address - 2 * Long.BYTES, length);
        return address;
    }

    static void free(long address) {
        MemorySegment block = MemorySegment.ofAddress(ALL.get(ValueLayout.JAVA_LONG, address - Long.BYTES));
        long length = ALL.get(ValueLayout.JAVA_LONG, address - 2 * Long.BYTES);
        if (length == 0) {
            Libc.free(block);
        } else {
            Libc.munmap(block, length);
        }
    }
}
