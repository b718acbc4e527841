package dev.gatun.runtime.cpu;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/**
 * A lane image's code in executable pages, and the zeroed memory that it works on. Both go when neither this nor any slice of the
 * memory is reachable, so no race with closing can take them from under running code.
 */
public final class MappedImage {
    private static final int ALIGNMENT = 128;

    private final long code;
    private final MemorySegment memory;

    public MappedImage(byte[] image, long bytes) {
        long address = NativeMemory.allocate(bytes, ALIGNMENT);
        CodePages pages;
        try {
            pages = CodePages.map(image);
        } catch (RuntimeException | Error e) {
            NativeMemory.free(address);
            throw e;
        }
        code = pages.entry().address();
        memory = MemorySegment.ofAddress(address).reinterpret(bytes, Arena.ofAuto(), _ -> {
            NativeMemory.free(address);
            pages.unmap();
        });
    }

    public MemorySegment memory() {
        return memory;
    }

    public MemorySegment function(int offset) {
        return MemorySegment.ofAddress(code + offset);
    }

    public void call(MemorySegment function) {
        try {
            PlainCall.invoke(function, memory.address(), 0, 0);
        } finally {
            Reference.reachabilityFence(memory);
        }
    }
}
