package dev.gatun.bindings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.bindings.cuda.CUDA_MEMCPY2D_st;
import dev.gatun.bindings.cuda.CUuuid_st;
import dev.gatun.bindings.cuda.Cuda;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class CudaTest {
    @Test
    void constantsAndLayoutsNeedNoDriver() {
        assertEquals(2, Cuda.CUDA_ERROR_OUT_OF_MEMORY());
        assertEquals(1, Cuda.CU_STREAM_LEGACY().address());
        assertEquals(128, CUDA_MEMCPY2D_st.sizeof());
    }

    @Test
    void anIndexedArrayFieldReachesItsOwnElement() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment uuid = CUuuid_st.allocate(arena);
            CUuuid_st.bytes(uuid, 5, (byte) 42);
            assertEquals(42, uuid.get(ValueLayout.JAVA_BYTE, 5));
        }
    }

    @Test
    void olderEntryPointsAreBoundAndDeprecatedFunctionsAreNot() {
        Set<String> bound =
                Arrays.stream(Cuda.class.getMethods()).map(Method::getName).collect(Collectors.toSet());
        for (String name : List.of("cuCtxCreate_v2", "cuCtxCreate_v4", "cuEventElapsedTime", "cuEventElapsedTime_v2")) {
            assertTrue(bound.contains(name), name);
        }
        // The unversioned cuMemAlloc takes 32-bit pointers.
        for (String name : List.of("cuLaunchGrid", "cuTexRefSetAddress_v2", "cuMemAlloc")) {
            assertFalse(bound.contains(name), name);
        }
    }

    @Test
    void aFunctionIsProvidedExactlyWhenThereIsNoProblem() {
        assertEquals(CudaLibrary.problem().isEmpty(), CudaLibrary.provides("cuInit"));
        assertFalse(CudaLibrary.provides("cuNoSuchFunction"));
        assertThrows(UnsatisfiedLinkError.class, () -> CudaLibrary.address("cuNoSuchFunction"));
    }

    @Test
    void theDriverReportsCuda12OrLater() {
        assumeTrue(
                CudaLibrary.problem().isEmpty(),
                () -> "needs a GPU: " + CudaLibrary.problem().orElseThrow());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment version = arena.allocate(ValueLayout.JAVA_INT);
            assertEquals(Cuda.CUDA_SUCCESS(), Cuda.cuDriverGetVersion(version));
            assertTrue(version.get(ValueLayout.JAVA_INT, 0) >= 12_000);
        }
    }
}
