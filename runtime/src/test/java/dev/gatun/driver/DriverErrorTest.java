package dev.gatun.driver;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.DeviceException;
import dev.gatun.DeviceInfo;
import dev.gatun.DeviceLostException;
import dev.gatun.IntArray;
import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.cuda.CudaException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What a user sees when the driver is absent, incomplete or failing. */
@OnTestDriver
class DriverErrorTest {
    private static void assertHas(String text, String... parts) {
        for (String part : parts) assertTrue(text.contains(part), () -> part + " is not in: " + text);
    }

    private static void assertUnavailable(String... reason) {
        assertHas(Device.unavailable().get("cuda"), reason);
        assertHas(
                assertThrows(DeviceException.class, () -> Device.open("cuda:0")).getMessage(), reason);
        try (Device best = Device.best()) {
            assertFalse(best.name().startsWith("cuda"));
        }
    }

    /** Uses each thing that the back end makes: streams, events, modules, and device and pinned memory. */
    private static void work(Device device) {
        int[] values = IntStream.range(0, 1_200_000).toArray();
        try (IntArray array = device.ints(values)) {
            device.forEach(values.length, i -> values[i] = array.get(i));
            assertArrayEquals(values, array.toArray());
        }
    }

    @Test
    void bothGpusAreListedAndMoveData() {
        assertEquals(
                List.of("cuda:0", "cuda:1"),
                Device.list().stream().map(DeviceInfo::name).limit(2).toList());
        try (Device first = Device.best();
                Device second = Device.open("cuda:1")) {
            work(first);
            work(second);
        }
        assertEquals(2, TestDriver.get("kernels"));
        assertHas(
                assertThrows(DeviceException.class, () -> Device.open("cuda:2")).getMessage(), "cuda:1");
    }

    @Test
    void withoutAGpuTheReasonHasAHint() {
        TestDriver.set("gpus", 0);
        assertUnavailable("cuInit", "CUDA_ERROR_NO_DEVICE", "CUDA_VISIBLE_DEVICES");
    }

    @Test
    @OnTestDriver(without = "cuGetProcAddress_v2")
    void anOldDriverIsNamed() {
        assertUnavailable("older than CUDA 12.0");
    }

    @Test
    @OnTestDriver(without = "cuStreamQuery")
    void aMissingFunctionIsNamed() {
        assertUnavailable("has no function cuStreamQuery");
    }

    @Test
    void anErrorHasItsCallCodeAndHintAndTheDeviceGoesOn() {
        try (Device device = Device.open("cuda")) {
            TestDriver.fail("cuLaunchKernel", Cuda.CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES());
            CudaException error = assertThrows(CudaException.class, () -> work(device));
            assertEquals("cuLaunchKernel", error.call());
            assertEquals(701, error.code());
            assertEquals("CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", error.codeName());
            assertHas(error.getMessage(), error.call(), error.codeName(), "smaller groups");

            TestDriver.fail("cuLaunchKernel", 12345);
            assertEquals(
                    "error 12345",
                    assertThrows(CudaException.class, () -> work(device)).codeName());

            TestDriver.fail("cuModuleLoadDataEx", Cuda.CUDA_ERROR_INVALID_PTX());
            assertHas(
                    assertThrows(CudaException.class, () -> device.forEach(1, _ -> {}))
                            .getMessage(),
                    "ptxas, line 1");
            work(device);
        }
    }

    @Test
    void outOfMemoryNamesTheSizeAndTheDeviceGoesOn() {
        try (Device device = Device.open("cuda")) {
            assertHas(
                    assertThrows(DeviceException.class, () -> device.bytes(1 << 30))
                            .getMessage(),
                    "out of memory");
            work(device);
        }
    }

    @Test
    void noFailingCallLeaksOrSpoilsTheDevice() {
        List<String> functions = List.of(
                "cuDeviceGetAttribute",
                "cuDevicePrimaryCtxRetain",
                "cuStreamCreate",
                "cuMemAlloc_v2",
                "cuMemAllocHost_v2",
                "cuMemsetD8Async",
                "cuMemcpyAsync",
                "cuEventCreate",
                "cuEventRecord",
                "cuModuleLoadDataEx",
                "cuModuleGetFunction",
                "cuLaunchKernel",
                "cuStreamSynchronize",
                "cuEventSynchronize");
        int failures = 0;
        for (String function : functions) {
            for (int after = 0; after < 3; after++) {
                TestDriver.fail(function, Cuda.CUDA_ERROR_UNKNOWN(), after, 1);
                try (Device device = Device.open("cuda")) {
                    try {
                        work(device);
                    } catch (CudaException e) {
                        failures++;
                    }
                    TestDriver.fail(function, 0, 0, 0);
                    work(device);
                } catch (CudaException whileOpening) {
                    assertTrue(function.startsWith("cuDevice"), function);
                }
                TestDriver.fail(function, 0, 0, 0);
                assertEquals(Map.of(), TestDriver.unreleased(), function + " after " + after);
            }
        }
        assertTrue(failures > functions.size(), failures + " failures");
    }

    @Test
    void afterAStickyErrorEveryUseOfThatGpuSaysSoAndItStillCloses() {
        try (Device device = Device.open("cuda:0");
                Device sameGpu = Device.open("cuda:0");
                Device otherGpu = Device.open("cuda:1");
                IntArray array = device.ints(4)) {
            work(device);
            TestDriver.poison(0, Cuda.CUDA_ERROR_ILLEGAL_ADDRESS());
            List<Executable> uses = List.of(
                    () -> device.forEach(1, _ -> {}),
                    () -> work(device),
                    () -> array.get(0),
                    array::toArray,
                    () -> device.ints(4),
                    () -> sameGpu.ints(4),
                    () -> Device.open("cuda:0"));
            for (Executable use : uses) {
                DeviceLostException lost = assertThrows(DeviceLostException.class, use);
                assertHas(lost.getMessage(), "cuda:0 is lost", "CUDA_ERROR_ILLEGAL_ADDRESS", "compute-sanitizer");
                assertEquals(
                        700,
                        assertInstanceOf(CudaException.class, lost.getCause()).code());
            }
            work(otherGpu);
        }
        assertEquals(0, TestDriver.get("contexts"));
    }

    @Test
    @OnTestDriver(flags = "-Djdk.virtualThreadScheduler.parallelism=4")
    void everyCallSetsItsContextAsVirtualThreadsMoveBetweenCarriers() throws Exception {
        TestDriver.set("forgetful", 1);
        TestDriver.set("polls", 20);
        try (Device first = Device.open("cuda:0");
                Device second = Device.open("cuda:1");
                var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<?>> results = new ArrayList<>();
            for (int k = 0; k < 16; k++) {
                Device device = k % 2 == 0 ? first : second;
                results.add(threads.submit(() -> work(device)));
            }
            for (Future<?> result : results) result.get();
        }
        assertTrue(TestDriver.get("cuStreamQuery") + TestDriver.get("cuEventQuery") > 20, "virtual threads poll");
    }
}
