package dev.gatun.kernels;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.Device;
import dev.gatun.IntArray;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Arrays of over 2^31 elements: on a GPU, and in a full run on {@code cpu} too. */
class HugeInputTest {
    static List<String> devices() {
        return LibrarySuite.devices().stream()
                .filter(name -> name.startsWith("cuda") || (LibrarySuite.FULL && name.equals("cpu")))
                .toList();
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("devices")
    void reductionsAndScansPassTwoToThe31Elements(String name) {
        long n = (1L << 31) + 100_003;
        try (Device device = LibrarySuite.open(name)) {
            assumeTrue(device.memoryUsage().capacity() > 6 * n, "needs a GPU or a machine with 13 GB");
            IntArray values = device.ints(n);
            IntArray wrong = device.ints(1);
            device.forEachLong(n, i -> values.set(i, (int) i | 1));
            values.set(n - 7, Integer.MIN_VALUE);
            assertEquals(n - 7, Extremes.argMin(device, values));
            values.set(n - 7, (int) (n - 7) | 1);
            assertEquals(sumBelow(n), Reductions.sum(device, values));
            Scans.exclusiveSum(device, values);
            device.forEachLong(n, i -> {
                if (values.get(i) != sumBelow(i)) wrong.set(0, 1);
            });
            assertEquals(0, wrong.get(0));
        }
    }

    /** Of 1, 1, 3, 3, 5, 5 and so on. */
    private static int sumBelow(long n) {
        return (int) ((n / 2) * (n / 2) + ((n + 1) / 2) * ((n + 1) / 2));
    }
}
