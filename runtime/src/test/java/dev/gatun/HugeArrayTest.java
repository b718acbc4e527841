package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.OperatingSystemMXBean;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HugeArrayTest {
    @OnRealDevices
    void aDeviceArrayMayHaveMoreElementsThanAnIntCounts(String name) {
        assumeMemory(4);
        long length = (1L << 31) + 1000;
        try (Device device = TestDevices.open(name)) {
            ByteArray array = device.bytes(length);
            array.set(length - 1, (byte) 5);
            device.forEachLong(2000, i -> array.set(length - 1 - i, (byte) (array.get(length - 1 - i) + 1)));
            assertEquals(6, array.get(length - 1));
            assertEquals(1, array.get(length - 2000));
            assertEquals(0, array.get(length - 2001));
            assertThrows(IllegalStateException.class, array::toArray);
            ByteArray tail = array.slice(length - 4, 4);
            tail.slice(0, 2).fill((byte) 9);
            array.copyFrom(length - 2, new byte[] {7}, 0, 1);
            array.slice(1, 4).copyFrom(tail);
            byte[] head = new byte[5];
            array.copyTo(0, head, 0, 5);
            assertArrayEquals(new byte[] {0, 9, 9, 7, 6}, head);
        }
    }

    /** A long suite, of which the sample is one device. */
    static List<String> sampledDevices() {
        boolean full = Boolean.getBoolean("gatun.test.full");
        return TestDevices.real().stream()
                .filter(name -> full || name.equals("cpu"))
                .toList();
    }

    @ParameterizedTest(name = "on {0}", allowZeroInvocations = true)
    @MethodSource("sampledDevices")
    void oneFillOrCopyMayBeOverTwoGigabytes(String name) {
        assumeMemory(8);
        long length = (1L << 31) + 1000;
        try (Device device = TestDevices.open(name);
                Arena arena = Arena.ofConfined()) {
            ByteArray array = device.bytes(length);
            array.fill((byte) 3);
            array.set(length - 2, (byte) 4);
            MemorySegment segment = arena.allocate(length);
            array.copyTo(segment);
            array.slice(1, length - 1)
                    .copyFrom(device.wrap(ByteArray.class, segment).slice(0, length - 1));
            assertArrayEquals(new byte[] {3, 3, 4}, array.slice(length - 3, 3).toArray());
        }
    }

    static List<String> quickDevices() {
        return TestDevices.real().stream()
                .filter(name -> TestDevices.thinning(name) == 1)
                .toList();
    }

    @ParameterizedTest(name = "on {0}", allowZeroInvocations = true)
    @MethodSource("quickDevices")
    void aJavaArrayMayBeOverTwoGigabytes(String name) throws Exception {
        TestDevices.assumePresent(name);
        assumeMemory(6);
        List<String> flags = List.of("-Xmx2600m", "-XX:+UseG1GC");
        assertTrue(ChildJvm.run(flags, Map.of(), OverTwoGigabytes.class, name).contains("all is right"));
    }

    private static void assumeMemory(long gigabytes) {
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        assumeTrue(system.getTotalMemorySize() >= gigabytes << 30, "needs " + gigabytes + " GiB of memory");
    }

    static final class OverTwoGigabytes {
        public static void main(String[] arguments) {
            int n = (1 << 28) + 1000;
            long[] values = new long[n];
            try (Device device = Device.open(arguments[0])) {
                device.forEach(n, i -> values[i] += i);
                try (LongArray copy = device.longs(values)) {
                    assertEquals(n - 1, copy.get(n - 1));
                    device.forEach(n, i -> copy.set(i, copy.get(i) + 1));
                    copy.copyTo(values);
                }
            }
            for (int i = 0; i < n; i++) {
                if (values[i] != i + 1L) throw new AssertionError("element " + i + " is " + values[i]);
            }
            System.out.println("all is right");
        }
    }
}
