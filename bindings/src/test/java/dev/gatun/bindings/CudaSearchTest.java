package dev.gatun.bindings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CudaSearchTest {
    /** Not the driver's real name, so that a real driver cannot answer instead. */
    private static final String FILE = "libgatun-test-driver.so.1";

    @TempDir
    Path folder;

    @Test
    void aSystemWithoutCudaIsNamed() {
        assertEquals("NVIDIA has no CUDA driver for Mac OS X", reason(new CudaSearch("Mac OS X", List.of()).load()));
    }

    @Test
    void anAbsentDriverIsAReasonThatACallRepeats() {
        Library library = search(folder);
        assertEquals("no NVIDIA driver is installed (" + FILE + " was not found)", reason(library));
        var error = assertThrows(UnsatisfiedLinkError.class, () -> library.address("cuInit"));
        assertEquals("cannot call cuInit: " + reason(library), error.getMessage());
    }

    @Test
    void aDriverOutsideTheSystemsSearchIsFoundAndLacksOnlyWhatItLacks() throws InterruptedException {
        buildDriver("int cuGetProcAddress_v2(void) { return 0; }");
        Library library = search(folder.resolve("absent"), folder);
        assertNotEquals(0, library.address("cuGetProcAddress_v2").address());
        var error = assertThrows(UnsatisfiedLinkError.class, () -> library.address("cuCtxCreate_v4"));
        assertTrue(error.getMessage().contains("has no function cuCtxCreate_v4"), error.getMessage());
    }

    @Test
    void aDriverOlderThanCuda12IsRefused() throws InterruptedException {
        buildDriver("int cuGetProcAddress(void) { return 0; }");
        String reason = reason(search(folder));
        assertTrue(reason.contains("older than CUDA 12.0"), reason);
    }

    @Test
    void aDriverThatCannotBeLoadedIsNotCalledAbsent() throws InterruptedException {
        buildDriver("extern int undefined; int cuGetProcAddress_v2(void) { return undefined; }");
        String reason = reason(search(folder));
        assertTrue(reason.startsWith(folder.resolve(FILE) + " cannot be loaded"), reason);
    }

    private static Library search(Path... folders) {
        return new CudaSearch("Linux", List.of(folders)).load(FILE);
    }

    private static String reason(Library library) {
        return assertInstanceOf(Library.Missing.class, library).reason();
    }

    private void buildDriver(String source) throws InterruptedException {
        SharedLibraries.build(folder.resolve(FILE), source);
    }
}
