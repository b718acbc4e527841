package dev.gatun.ze;

import static dev.gatun.ze.Messages.assertHas;
import static dev.gatun.ze.Messages.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.DeviceEvent;
import dev.gatun.DeviceException;
import dev.gatun.DeviceLostException;
import dev.gatun.DeviceOutOfMemoryException;
import dev.gatun.DeviceStream;
import dev.gatun.IntArray;
import dev.gatun.bindings.ze.Ze;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** What a user sees when the driver has no GPU, or fails. */
@OnZeDriver
class ZeErrorTest {
    /** Uses each thing that the back end makes: lists, events, modules, kernels, and device and host memory. */
    private static void work(Device device) {
        int[] values = IntStream.range(0, 5000).toArray();
        try (IntArray array = device.ints(values.length);
                DeviceStream stream = device.newStream()) {
            device.forEach(values.length, i -> array.set(i, array.get(i) + values[i]));
            DeviceEvent start = stream.recordEvent();
            stream.waitFor(start);
            stream.sync();
            assertArrayEquals(values, array.toArray());
        }
    }

    private static void assertUnavailable(String... reason) {
        assertHas(Device.unavailable().get("ze"), reason);
        assertRefused(DeviceException.class, () -> Device.open("ze:0"), reason);
        try (Device best = Device.best()) {
            assertFalse(best.name().startsWith("ze"));
        }
    }

    @Test
    @OnZeDriver(devices = 0)
    void withoutAGpuThereIsAReason() {
        assertUnavailable("finds no GPU");
    }

    @Test
    @OnZeDriver(group = 64)
    void aGpuThatIsUnfitIsNamed() {
        assertUnavailable("Test driver on", "groups of only 64 items");
    }

    @Test
    @OnZeDriver(fails = "zeDeviceGetProperties:0:0x70010000", devices = 2)
    void oneGpuThatFailsDoesNotHideTheNext() {
        assertEquals(
                1,
                Device.list().stream()
                        .filter(info -> info.name().startsWith("ze"))
                        .count());
    }

    @Test
    void anErrorHasItsCallCodeAndHintAndTheDeviceGoesOn() {
        try (Device device = Device.open("ze")) {
            ZeDriver.fail("zeModuleCreate", 0, Ze.ZE_RESULT_ERROR_MODULE_BUILD_FAILURE());
            ZeException error =
                    assertRefused(ZeException.class, () -> work(device), "rejects the module", "ZeErrorTest");
            assertEquals("zeModuleCreate", error.call());
            assertEquals(0x70000004, error.code());
            assertEquals("ZE_RESULT_ERROR_MODULE_BUILD_FAILURE", error.codeName());
            work(device);
            ZeDriver.fail("zeCommandListAppendLaunchKernel", 0, 0x7654321);
            assertRefused(ZeException.class, () -> work(device), "error 0x7654321");
            work(device);
        }
    }

    @Test
    void outOfMemoryNamesTheSizeAndTheDeviceGoesOn() {
        try (Device device = Device.open("ze")) {
            try (var _ = device.bytes(200 << 20)) {
                assertRefused(DeviceOutOfMemoryException.class, () -> device.bytes(100 << 20), "ze:0");
            }
            work(device);
        }
    }

    @Test
    void noFailingCallLeaksOrSpoilsTheDevice() {
        List<String> functions = List.of(
                "zeContextCreate",
                "zeCommandListCreateImmediate",
                "zeMemAllocDevice",
                "zeMemAllocHost",
                "zeEventPoolCreate",
                "zeEventCreate",
                "zeEventHostReset",
                "zeEventHostSynchronize",
                "zeModuleCreate",
                "zeModuleGetNativeBinary",
                "zeKernelCreate",
                "zeKernelSetIndirectAccess",
                "zeKernelSetGroupSize",
                "zeKernelSetArgumentValue",
                "zeCommandListAppendLaunchKernel",
                "zeCommandListAppendMemoryCopy",
                "zeCommandListAppendMemoryFill",
                "zeCommandListAppendBarrier",
                "zeCommandListAppendWriteGlobalTimestamp");
        for (String function : functions) {
            for (int skips = 0; skips < 2; skips++) {
                ZeDriver.fail(function, skips, Ze.ZE_RESULT_ERROR_UNKNOWN());
                try (Device device = Device.open("ze")) {
                    try {
                        work(device);
                    } catch (ZeException e) {
                        assertEquals(function, e.call());
                    }
                    assertTrue(ZeDriver.disarm() || skips > 0, function + " is never called");
                    work(device);
                } catch (ZeException whileOpening) {
                    assertEquals("zeContextCreate", whileOpening.call());
                }
                assertEquals(0, ZeDriver.live(), function + " after " + skips);
            }
        }
    }

    @Test
    void afterAResetEveryUseOfTheGpuSaysSoAndItStillCloses() {
        try (Device device = Device.open("ze:0");
                Device sameGpu = Device.open("ze:0");
                IntArray array = device.ints(4)) {
            work(device);
            ZeDriver.fail("zeEventHostSynchronize", 0, Ze.ZE_RESULT_ERROR_DEVICE_LOST());
            List<Executable> uses = List.of(
                    array::toArray,
                    () -> work(device),
                    () -> array.get(0),
                    () -> sameGpu.ints(4),
                    () -> Device.open("ze:0"));
            for (Executable use : uses) {
                DeviceLostException lost = assertRefused(DeviceLostException.class, use, "ze:0 is lost", "was reset");
                assertEquals(
                        0x70000001,
                        assertInstanceOf(ZeException.class, lost.getCause()).code());
            }
        }
    }

    @Test
    @OnZeDriver(devices = 2)
    void twoGpusCopyAndWaitThroughTheHost() {
        try (Device first = Device.open("ze:0");
                Device second = Device.open("ze:1");
                IntArray here = first.ints(100);
                IntArray there = second.ints(100);
                DeviceStream producer = first.newStream();
                DeviceStream consumer = second.newStream()) {
            producer.forEach(100, i -> here.set(i, i));
            consumer.waitFor(producer.recordEvent());
            consumer.sync();
            there.copyFrom(here);
            assertArrayEquals(IntStream.range(0, 100).toArray(), there.toArray());
            assertRefused(IllegalArgumentException.class, () -> consumer.copy(here, there), "ze:0", "ze:1");
            assertRefused(IllegalArgumentException.class, () -> second.forEach(1, i -> here.set(i, 0)), "ze:0");
        }
    }
}
