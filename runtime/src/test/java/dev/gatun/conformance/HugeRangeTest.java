package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.gatun.ByteArray;
import dev.gatun.Device;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.TestDevices;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Ranges and arrays beyond 32 bits, on the devices that run native code: the interpreter would take hours. A sampled run leaves out the devices that it thins. */
class HugeRangeTest {
    static List<String> nativeDevices() {
        return TestDevices.names().stream()
                .filter(name -> !TestDevices.isInterpreted(name) && TestDevices.thinning(name) == 1)
                .toList();
    }

    @ParameterizedTest(name = "on {0}", allowZeroInvocations = true)
    @MethodSource("nativeDevices")
    void aLongRangeGoesPastTwoToThe32(String name) {
        try (Device device = TestDevices.open(name)) {
            long n = (1L << 32) + 11;
            LongArray out = device.longs(6);
            device.forEachLong(n, i -> {
                if ((i & 0x3fffffff) == 5) out.set(i >> 30, out.get(i >> 30) + i);
                if (i >= n - 1) out.set(5, out.get(5) + i);
            });
            long quarter = 1L << 30;
            long[] expected = {5, quarter + 5, 2 * quarter + 5, 3 * quarter + 5, 4 * quarter + 5, n - 1};
            assertArrayEquals(expected, out.toArray());
        }
    }

    @ParameterizedTest(name = "on {0}", allowZeroInvocations = true)
    @MethodSource("nativeDevices")
    void intRangesReachTheirLargestSizes(String name) {
        try (Device device = TestDevices.open(name)) {
            int[] out = new int[3];
            device.forEach(Integer.MAX_VALUE, i -> {
                if (i < 0 || i >= Integer.MAX_VALUE - 1) out[0] += i;
            });
            device.forEach(65_537, 65_539, (x, y) -> {
                if (x >= 65_536 && y >= 65_538) out[1] += x + y;
                if (x == 3 && y == 1) out[2]++;
            });
            assertArrayEquals(new int[] {Integer.MAX_VALUE - 1, 131_074, 1}, out);
        }
    }

    @ParameterizedTest(name = "on {0}", allowZeroInvocations = true)
    @MethodSource("nativeDevices")
    void anArrayOverTwoGigabytesIsReachedToItsEnd(String name) {
        try (Device device = TestDevices.open(name)) {
            int[] out = new int[20];
            try (ByteArray bytes = device.bytes((1L << 31) + 10)) {
                long first = bytes.length() - 20;
                device.forEach(20, i -> bytes.set(first + i, (byte) (i + 1)));
                device.forEach(20, i -> out[i] = bytes.get(first + i * 7 % 20));
                for (int i = 0; i < 20; i++) assertEquals(i * 7 % 20 + 1, out[i]);
                assertEquals(20, bytes.get(bytes.length() - 1));
                int[] least = {Integer.MIN_VALUE};
                device.forEach(1, i -> out[i] = bytes.get(least[0] - 2));
                assertEquals(9, out[0]);
            }
            try (IntArray ints = device.ints((1 << 29) + 10)) {
                int first = (1 << 29) - 10;
                device.forEach(20, i -> ints.set(first + i * 3 % 20, i * 3 % 20));
                device.forEach(20, i -> out[i] = ints.get(first + i));
                for (int i = 0; i < 20; i++) assertEquals(i, out[i]);
                assertEquals(19, ints.get(first + 19));
            }
        }
    }
}
