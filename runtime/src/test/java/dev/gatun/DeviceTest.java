package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.runtime.backend.Backend;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceTest {
    @Test
    void everyBackEndHasEitherDevicesOrAReason() {
        List<String> names = Device.list().stream().map(DeviceInfo::name).toList();
        assertEquals("jvm", names.getLast());
        assertNotEquals(names.contains("cpu"), Device.unavailable().containsKey("cpu"));
        assertNotEquals(names.contains("cuda:0"), Device.unavailable().containsKey("cuda"));
        Device.unavailable().values().forEach(reason -> assertFalse(reason.isBlank()));
    }

    @OnRealDevices
    void anOpenDeviceDescribesItselfAsTheListDoes(String name) {
        try (Device device = TestDevices.open(name)) {
            assertEquals(name, device.name());
            assertFalse(device.info().description().isBlank());
            assertTrue(Device.list().contains(device.info()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "gpu", "CPU", "cpu:0", "jvm:", "cuda:", "cuda:-1", "cuda:+0", "cuda:99999999999"})
    void aMalformedNameIsRefusedWithTheRightOnes(String name) {
        String message = assertThrows(IllegalArgumentException.class, () -> Device.open(name))
                .getMessage();
        assertEquals("No device is named \"" + name + "\". The names are cuda:N, ze:N, cpu, jvm.", message);
    }

    @Test
    void anAbsentDeviceIsRefusedWithTheReason() {
        String message = assertThrows(DeviceException.class, () -> Device.open("cuda:999"))
                .getMessage();
        String reason = Device.unavailable().getOrDefault("cuda", "the last such device is cuda:");
        assertTrue(message.startsWith("cuda:999 is not available: " + reason), message);
    }

    @Test
    void cudaAloneMeansTheFirstGpu() {
        TestDevices.assumePresent("cuda:0");
        try (Device device = Device.open("cuda")) {
            assertEquals("cuda:0", device.name());
        }
    }

    @Test
    void theBestDeviceIsTheFirstListedUnlessTheVariableNamesOne() {
        assertEquals(Device.list().getFirst().name(), best(null));
        assertEquals(Device.list().getFirst().name(), best(""));
        assertEquals("jvm", best(" jvm "));
    }

    @Test
    void aBadVariableIsNamedInTheError() {
        assertTrue(assertThrows(IllegalArgumentException.class, () -> best("gpu"))
                .getMessage()
                .startsWith("GATUN_DEVICE: No device is named \"gpu\""));
        assertTrue(assertThrows(DeviceException.class, () -> best("cuda:999"))
                .getMessage()
                .startsWith("GATUN_DEVICE: cuda:999 is not available"));
    }

    @Test
    void theVariableIsReadFromTheEnvironment() throws Exception {
        assertEquals(
                "jvm",
                ChildJvm.run(List.of(), Map.of("GATUN_DEVICE", "jvm"), PrintBest.class)
                        .lines()
                        .toList()
                        .getLast());
    }

    @Test
    void theWarmUpKernelCompiles() {
        int[] emitted = new int[1];
        new CompilerWarmup(function -> emitted[0] += function.size()).run();
        assertTrue(emitted[0] > 0);
    }

    @Test
    void theNumberOfLanesHasLimits() {
        assertThrows(
                IllegalArgumentException.class, () -> DeviceOptions.defaults().withLanes(0));
        assertThrows(
                IllegalArgumentException.class, () -> DeviceOptions.defaults().withLanes(4097));
    }

    @OnRealDevices
    void eachItemOfEachKindOfRangeRunsOnce(String name) {
        int width = 37, height = 101, depth = 53, n = width * height * depth;
        int[] visits = new int[n];
        try (Device device = TestDevices.open(name)) {
            device.forEach(n, i -> visits[i] += 1);
            device.forEachLong(n, i -> visits[(int) i] += 10);
            device.forEach(width, (long) height * depth, (x, y) -> visits[y * width + x] += 100);
            device.forEach(width, height, depth, (x, y, z) -> visits[(z * height + y) * width + x] += 1000);
        }
        assertEquals(n, Arrays.stream(visits).filter(count -> count == 1111).count());
    }

    private static String best(String variable) {
        Backend backend = Catalog.best(variable, DeviceOptions.defaults());
        try (Device device = new Device(backend)) {
            return device.name();
        }
    }

    static final class PrintBest {
        public static void main(String[] arguments) {
            try (Device device = Device.best()) {
                System.out.println(device.name());
            }
        }
    }
}
