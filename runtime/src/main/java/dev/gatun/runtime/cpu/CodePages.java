package dev.gatun.runtime.cpu;

import dev.gatun.DeviceException;
import dev.gatun.bindings.libc.Libc;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Machine code in pages of its own, which are first writable, then executable, and never both. */
final class CodePages {
    private static final long MAP_FAILED = -1;

    private final MemorySegment entry;
    private final long bytes;

    private CodePages(MemorySegment entry, long bytes) {
        this.entry = entry;
        this.bytes = bytes;
    }

    static CodePages map(byte[] code) {
        long bytes = Math.ceilDiv((long) code.length, NativeMemory.PAGE_BYTES) * NativeMemory.PAGE_BYTES;
        long address = Libc.mmap(
                        MemorySegment.NULL,
                        bytes,
                        Libc.PROT_READ() | Libc.PROT_WRITE(),
                        Libc.MAP_PRIVATE() | Libc.MAP_ANONYMOUS(),
                        -1,
                        0)
                .address();
        if (address == MAP_FAILED) {
            throw new DeviceException("mmap failed: the system has no " + bytes + " bytes for machine code");
        }
        CodePages pages = new CodePages(MemorySegment.ofAddress(address), bytes);
        MemorySegment.copy(code, 0, NativeMemory.ALL, ValueLayout.JAVA_BYTE, address, code.length);
        if (Libc.mprotect(pages.entry, bytes, Libc.PROT_READ() | Libc.PROT_EXEC()) != 0) {
            pages.unmap();
            throw new DeviceException("mprotect failed: the system does not let this process make memory executable");
        }
        return pages;
    }

    /** The first byte of the code. */
    MemorySegment entry() {
        return entry;
    }

    void unmap() {
        Libc.munmap(entry, bytes);
    }
}
