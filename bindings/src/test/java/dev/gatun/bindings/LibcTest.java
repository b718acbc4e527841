package dev.gatun.bindings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.gatun.bindings.libc.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout.PathElement;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "needs Linux")
class LibcTest {
    @Test
    void aMappedPageCanBeFilledProtectedAndUnmapped() {
        long size = Libc.sysconf(Libc._SC_PAGESIZE());
        int readWrite = Libc.PROT_READ() | Libc.PROT_WRITE();
        MemorySegment page =
                Libc.mmap(MemorySegment.NULL, size, readWrite, Libc.MAP_PRIVATE() | Libc.MAP_ANONYMOUS(), -1, 0);
        assertNotEquals(Libc.MAP_FAILED().address(), page.address());
        Libc.memset(page, 7, size);
        assertEquals(0, Libc.mprotect(page, size, Libc.PROT_READ()));
        assertEquals(7, page.get(ValueLayout.JAVA_BYTE, size - 1));
        assertEquals(0, Libc.madvise(page, size, Libc.MADV_DONTNEED()));
        assertEquals(0, page.get(ValueLayout.JAVA_BYTE, size - 1));
        assertEquals(0, Libc.munmap(page, size));
    }

    @Test
    void allocationsAreAlignedOrZeroedAsAsked() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ValueLayout.ADDRESS);
            assertEquals(0, Libc.posix_memalign(result, 4096, 100));
            MemorySegment aligned = result.get(ValueLayout.ADDRESS, 0);
            assertEquals(0, aligned.address() % 4096);
            Libc.free(aligned);
        }
        MemorySegment zeroed = Libc.calloc(8, Long.BYTES);
        assertEquals(0, zeroed.getAtIndex(ValueLayout.JAVA_LONG, 7));
        Libc.free(zeroed);
    }

    @Test
    void aFailedCallsErrnoCanBeCapturedAndNamed() throws Throwable {
        MethodHandle munmap = Linker.nativeLinker()
                .downcallHandle(
                        Libc.munmap$address(), Libc.munmap$descriptor(), Linker.Option.captureCallState("errno"));
        StructLayout layout = Linker.Option.captureStateLayout();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment state = arena.allocate(layout);
            assertEquals(-1, (int) munmap.invokeExact(state, MemorySegment.ofAddress(1), 0L));
            int errno = state.get(ValueLayout.JAVA_INT, layout.byteOffset(PathElement.groupElement("errno")));
            assertEquals(Libc.EINVAL(), errno);
            assertFalse(Libc.strerror(errno).getString(0).isEmpty());
        }
    }
}
