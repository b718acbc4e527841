package dev.gatun.runtime.cpu;

import dev.gatun.DeviceException;
import dev.gatun.bindings.libc.Libc;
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
        // A system that overcommits would grant this, and kill the process when it is used.
        if (bytes > SUSPECT_BYTES && bytes > physicalBytes()) {
            throw new DeviceException("cpu is out of memory: it cannot allocate " + bytes + " bytes on a machine with "
                    + physicalBytes());
        }
        long block = Libc.calloc(1, bytes + alignment).address();
        if (block == 0) {
            throw new DeviceException("cpu is out of memory: it cannot allocate " + bytes + " bytes");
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

    private static long physicalBytes() {
        long pages = Libc.sysconf(Libc._SC_PHYS_PAGES());
        return pages > 0 ? pages * PAGE_BYTES : Long.MAX_VALUE;
    }
}
