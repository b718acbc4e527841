package dev.gatun.bindings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.bindings.nvrtc.Nvrtc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NvrtcTest {
    /** Not the real names, so that an installed NVRTC cannot answer instead. */
    private static final List<String> FILES = List.of("libgatun-rtc.so.13", "libgatun-rtc.so.12");

    private static final String SOUND = "int nvrtcGetLTOIR(void) { return 0; }";

    @TempDir
    Path folder;

    @Test
    void anInstalledLibraryCompilesToPtx() {
        assumeTrue(
                NvrtcLibrary.problem().isEmpty(),
                () -> "needs NVRTC: " + NvrtcLibrary.problem().orElseThrow());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.JAVA_LONG);
            MemorySegment source = arena.allocateFrom("extern \"C\" __global__ void seven(int *p) { *p = 7; }");
            MemorySegment none = MemorySegment.NULL;
            assertEquals(Nvrtc.NVRTC_SUCCESS(), Nvrtc.nvrtcCreateProgram(out, source, none, 0, none, none));
            MemorySegment program = out.get(ValueLayout.ADDRESS, 0);
            assertEquals(Nvrtc.NVRTC_SUCCESS(), Nvrtc.nvrtcCompileProgram(program, 0, none));
            MemorySegment size = arena.allocate(ValueLayout.JAVA_LONG);
            assertEquals(Nvrtc.NVRTC_SUCCESS(), Nvrtc.nvrtcGetPTXSize(program, size));
            MemorySegment ptx = arena.allocate(size.get(ValueLayout.JAVA_LONG, 0));
            assertEquals(Nvrtc.NVRTC_SUCCESS(), Nvrtc.nvrtcGetPTX(program, ptx));
            assertEquals(Nvrtc.NVRTC_SUCCESS(), Nvrtc.nvrtcDestroyProgram(out));
            assertTrue(ptx.getString(0).contains(".entry seven("), ptx.getString(0));
        }
    }

    @Test
    void anAbsentLibraryIsAReasonThatSaysWhatToDo() {
        assertEquals(
                "NVRTC is not installed (libgatun-rtc.so.13 and libgatun-rtc.so.12 were not found); it comes with the CUDA"
                        + " toolkit, and GATUN_NVRTC can name its folder",
                reason(Map.of("CUDA_HOME", folder.toString())));
    }

    @Test
    void theBetterVersionComesFirstAndThenTheNamedToolkit() throws InterruptedException {
        Map<String, String> environment =
                Map.of("CUDA_HOME", folder.resolve("named").toString());
        Path usual12 = build("usual/lib/" + FILES.get(1), SOUND);
        assertEquals(usual12.toString(), name(environment));
        Path named12 = build("named/lib64/" + FILES.get(1), SOUND);
        assertEquals(named12.toString(), name(environment));
        Path usual13 = build("usual/lib64/" + FILES.get(0), SOUND);
        assertEquals(usual13.toString(), name(environment));
    }

    @Test
    void aDamagedLibraryIsPassedOverAndNamedIfThereIsNoOther() throws InterruptedException {
        Path damaged = build("usual/lib/" + FILES.get(0), "extern int undefined; int f(void) { return undefined; }");
        assertTrue(reason(Map.of()).startsWith(damaged + " cannot be loaded"), reason(Map.of()));
        assertEquals(build("usual/lib/" + FILES.get(1), SOUND).toString(), name(Map.of()));
    }

    @Test
    void theVariableNamesAFileOrAFolderAndNothingElseIsTried() throws InterruptedException {
        build("usual/lib/" + FILES.get(0), SOUND);
        Path own = build("own/" + FILES.get(1), SOUND);
        assertEquals(own.toString(), name(chosen(own)));
        assertEquals(own.toString(), name(chosen(own.getParent())));
        Path absent = folder.resolve("absent");
        assertEquals("GATUN_NVRTC names " + absent + ", which does not exist", reason(chosen(absent)));
        assertTrue(reason(chosen(folder)).endsWith("which has no libgatun-rtc.so.13 or libgatun-rtc.so.12"));
        Path other = build("other.so", "int f(void) { return 0; }");
        assertEquals(other + " is not NVRTC of CUDA 12.0 or later", reason(chosen(other)));
    }

    private static Map<String, String> chosen(Path path) {
        return Map.of("GATUN_NVRTC", path.toString());
    }

    private Library search(Map<String, String> environment) {
        return new NvrtcSearch(FILES, environment, List.of(folder.resolve("usual"))).load();
    }

    private String name(Map<String, String> environment) {
        return assertInstanceOf(Library.Loaded.class, search(environment)).name();
    }

    private String reason(Map<String, String> environment) {
        return assertInstanceOf(Library.Missing.class, search(environment)).reason();
    }

    private Path build(String name, String source) throws InterruptedException {
        return SharedLibraries.build(folder.resolve(name), source);
    }
}
