package dev.gatun.runtime.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.TestDevices;
import dev.gatun.x86.Isa;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CpuMemoryTest {
    private static final byte RETURN = (byte) 0xc3;

    @Test
    void codeIsExecutableButNotWritableUntilItIsUnmapped() throws IOException {
        TestDevices.assumePresent("cpu");
        byte[] code = new byte[NativeMemory.PAGE_BYTES + 1];
        code[0] = RETURN;
        CodePages pages = CodePages.map(code);
        long address = pages.entry().address();
        assertEquals("r-xp", permissionsAt(address));
        assertEquals("r-xp", permissionsAt(address + NativeMemory.PAGE_BYTES));
        PlainCall.invoke(pages, 0, 0, 0);
        pages.unmap();
        assertNotEquals("r-xp", permissionsAt(address));
    }

    @Test
    void anArrayIsAlignedAndItsViewDiesWithIt() {
        TestDevices.assumePresent("cpu");
        for (long bytes : new long[] {1, 1000, 5 << 20}) {
            CpuBuffer buffer = CpuBuffer.allocate(bytes);
            MemorySegment view = buffer.view();
            assertEquals(0, buffer.address() % 64);
            assertEquals(0, view.get(ValueLayout.JAVA_BYTE, bytes - 1));
            buffer.free();
            assertThrows(IllegalStateException.class, () -> view.get(ValueLayout.JAVA_BYTE, 0));
        }
    }

    @Test
    void anotherSystemGetsTheReason() {
        assertEquals(
                Optional.of("it needs Linux on x86-64, and this is Linux on aarch64"),
                CpuProvider.probe(Isa.AVX2, "Linux", "aarch64"));
        assertEquals(
                Optional.of("it needs Linux on x86-64, and this is Windows 11 on amd64"),
                CpuProvider.probe(Isa.AVX2, "Windows 11", "amd64"));
    }

    private static String permissionsAt(long address) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
            String[] fields = line.split("[- ]", 3);
            if (Long.compareUnsigned(Long.parseUnsignedLong(fields[0], 16), address) <= 0
                    && Long.compareUnsigned(address, Long.parseUnsignedLong(fields[1], 16)) < 0) {
                return fields[2].substring(0, 4);
            }
        }
        return "unmapped";
    }
}
