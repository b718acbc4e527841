package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a device keeps of closed arrays, what it reports, and what it does when memory runs out. */
class MemoryPoolTest {
    private static Device open(String name, long cacheBytes) {
        TestDevices.assumePresent(name);
        return Device.open(name, DeviceOptions.defaults().withMemoryCache(cacheBytes));
    }

    /** The figures that do not depend on the machine. */
    private static List<Long> figures(Device device) {
        MemoryUsage usage = device.memoryUsage();
        return List.of(usage.arrays(), usage.used(), usage.peak(), usage.cached(), usage.reserved());
    }

    @OnRealDevices
    void aClosedArraysMemoryIsClearedForOneOfNearlyItsSize(String name) {
        try (Device device = open(name, 1 << 20)) {
            IntArray first = device.ints(IntStream.range(1, 1001).toArray());
            long address = first.unsafeAddress();
            assertEquals(List.of(1L, 4000L, 4000L, 0L, 4096L), figures(device));
            first.close();
            assertEquals(List.of(0L, 0L, 4000L, 4096L, 4096L), figures(device));
            try (LongArray second = device.longs(510)) {
                assertEquals(address, second.unsafeAddress());
                assertArrayEquals(new long[510], second.toArray());
                assertThrows(IllegalStateException.class, () -> first.get(0));
            }
            device.trimMemory();
            assertEquals(List.of(0L, 0L, 4080L, 0L, 0L), figures(device));
        }
    }

    @OnRealDevices
    void theOldestBlocksGoWhenTheCacheIsFull(String name) {
        try (Device device = open(name, 10_000)) {
            for (int size : new int[] {4096, 2048, 1024, 3072, 20_001})
                device.bytes(size).close();
            assertEquals(List.of(0L, 0L, 20_001L, 6144L, 6144L), figures(device));
        }
        try (Device device = open(name, 0)) {
            try (ByteArray _ = device.bytes(1001)) {
                assertEquals(1001, device.memoryUsage().reserved());
            }
            assertEquals(0, device.memoryUsage().reserved());
        }
        assertThrows(
                IllegalArgumentException.class, () -> DeviceOptions.defaults().withMemoryCache(-1));
    }

    @Test
    void memoryThatTheHostHasViewedIsNotUsedAgain() {
        try (Device device = open("jvm", 1 << 20)) {
            try (IntArray array = device.ints(100)) {
                array.set(0, 1);
            }
            assertEquals(0, device.memoryUsage().reserved());
        }
    }

    @OnRealDevices
    void runningOutOfMemoryGivesTheSizesAndLeavesTheDeviceWorking(String name) {
        try (Device device = TestDevices.open(name);
                IntArray kept = device.ints(1000)) {
            DeviceOutOfMemoryException error =
                    assertThrows(DeviceOutOfMemoryException.class, () -> device.ints(1L << 44));
            assertEquals(1L << 46, error.requested());
            assertTrue(error.inUse() >= 4000, error::toString);
            assertEquals(device.memoryUsage().capacity(), error.capacity());
            assertTrue(error.getMessage().contains(name + " is out of memory: it cannot allocate " + (1L << 46)));
            kept.fill(3);
            assertEquals(3, kept.get(999));
        }
    }

    @Test
    void unreachableArraysAreFreedLongBeforeTheHostRunsOut() {
        try (Device device = TestDevices.open("cpu")) {
            long capacity = device.memoryUsage().capacity();
            // Nothing touches the arrays, so the system gives them no pages.
            for (int k = 0; k < 40; k++)
                assertEquals(capacity / 32, device.bytes(capacity / 32).length());
            assertTrue(device.memoryUsage().peak() < capacity / 4 * 3, device.memoryUsage()::toString);
        }
    }

    @OnRealDevices
    void threadsThatShareAPoolNeverShareABlock(String name) {
        try (Device device = open(name, 64 << 10)) {
            IntStream.range(0, 8).parallel().forEach(thread -> {
                for (int round = 0; round < 100; round++) {
                    int n = 1 + (round * 997 + thread * 131) % 5000;
                    try (IntArray array = device.ints(n)) {
                        device.forEach(n, i -> array.set(i, array.get(i) + thread + 1));
                        assertArrayEquals(
                                IntStream.generate(() -> thread + 1).limit(n).toArray(), array.toArray());
                    }
                }
            });
            assertEquals(0, device.memoryUsage().used());
            assertEquals(device.memoryUsage().cached(), device.memoryUsage().reserved());
            assertTrue(device.memoryUsage().cached() <= 64 << 10);
        }
    }

    @Test
    void theEnvironmentMaySetTheLimit() throws Exception {
        String output = ChildJvm.run(List.of(), Map.of("GATUN_MEMORY_CACHE", "0"), Reserve.class);
        assertEquals("1001", output.lines().toList().getLast());
        output = ChildJvm.run(List.of(), Map.of("GATUN_MEMORY_CACHE", "lots"), Reserve.class);
        assertTrue(output.contains("GATUN_MEMORY_CACHE: \"lots\" is not a number of bytes"), output);
    }

    static final class Reserve {
        public static void main(String[] arguments) {
            try (Device device = Device.open("jvm");
                    ByteArray _ = device.bytes(1001)) {
                System.out.println(device.memoryUsage().reserved());
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
