package dev.gatun.kernels;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.Device;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a class of tests on each device that {@code gatun.test.devices} names, or on all. */
@ParameterizedClass(name = "on {0}")
@MethodSource("dev.gatun.kernels.LibrarySuite#devicesOf")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LibrarySuite {
    static final boolean FULL = Boolean.getBoolean("gatun.test.full");
    private static final String NAMED = System.getProperty("gatun.test.devices", "");

    @Parameter
    String deviceName;

    Device device;
    SplittableRandom random;

    static List<String> devices() {
        List<String> all = List.of("jvm", "cpu", "cuda:0", "ze:0");
        List<String> named = all.stream()
                .filter(Arrays.asList(NAMED.split(" *, *"))::contains)
                .toList();
        return NAMED.isBlank() ? all : named.isEmpty() ? List.of("jvm") : named;
    }

    /** A sampled run leaves the sorts and scans on {@code ze:0} to {@link TargetTest}. */
    static List<String> devicesOf(TestInfo suite) {
        boolean slow = Set.of(SortTest.class, ScanTest.class, TuningTest.class)
                .contains(suite.getTestClass().orElseThrow());
        return devices().stream().filter(name -> !(slow && isSampled(name))).toList();
    }

    static Device open(String deviceName) {
        String reason = Device.unavailable().get(deviceName.replace(":0", ""));
        String need = deviceName.startsWith("cuda")
                ? "a GPU"
                : deviceName.startsWith("ze") ? "an Intel GPU or scripts/with-test-driver" : "the device cpu";
        assumeTrue(reason == null, "needs " + need + ": " + reason);
        return Device.open(deviceName);
    }

    @BeforeEach
    void openDevice() {
        if (device == null) device = open(deviceName);
        random = new SplittableRandom(1);
    }

    @AfterParameterizedClassInvocation
    void closeDevice() {
        if (device != null) device.close();
        device = null;
    }

    /** OpenCL, behind the test driver, takes seconds to build each of these kernels. So a sampled run gives it only the first case. */
    <T> List<T> sampled(List<T> cases) {
        return isSampled(deviceName) ? cases.stream().limit(1).toList() : cases;
    }

    private static boolean isSampled(String deviceName) {
        return deviceName.startsWith("ze") && !FULL && NAMED.isBlank();
    }

    /** The candidates for a GPU are plain kernels, so {@code cpu} checks them too where there is no GPU. */
    <T> List<T> candidates(List<T> all, Predicate<T> suits) {
        return sampled(all.stream()
                .filter(each -> deviceName.equals("cpu") || suits.test(each))
                .toList());
    }

    /** 0, 1, primes, and the neighbours of each power of two, which the edges of most tiles are. */
    static int[] sizes(int mostLog2) {
        IntStream edges = IntStream.rangeClosed(1, mostLog2)
                .flatMap(log2 -> IntStream.rangeClosed((1 << log2) - 1, (1 << log2) + 1));
        return IntStream.concat(IntStream.of(0, 97, 1009, 10_007, 100_003), edges)
                .filter(n -> n <= (2 << mostLog2))
                .sorted()
                .distinct()
                .toArray();
    }

    static int tile(Spread spread) {
        return spread.items() * spread.run() * spread.rounds();
    }

    static int[] around(long tile) {
        int edge = (int) tile;
        return new int[] {1, edge - 1, edge, edge + 1, 3 * edge - 1, 3 * edge, 37 * edge + 5};
    }

    float[] floats(int n) {
        float[] values = new float[n];
        for (int k = 0; k < n; k++) values[k] = (float) random.nextGaussian();
        return values;
    }

    /** With NaNs of both signs, infinities, both zeros and subnormals. */
    float[] hardFloats(int n) {
        float[] special = {
            Float.NaN, Float.intBitsToFloat(0xffc00001), 1 / 0f, -1 / 0f, 0f, -0f, Float.MIN_VALUE, -Float.MAX_VALUE
        };
        float[] values = floats(n);
        for (int k = 0; k < n; k++)
            values[k] = random.nextInt(8) == 0 ? special[random.nextInt(special.length)] : values[k];
        return values;
    }

    static double[] widened(float[] values) {
        return IntStream.range(0, values.length).mapToDouble(k -> values[k]).toArray();
    }

    /** Composes maps x -> a x + b modulo 2^16, with a in the high half. It does not commute. */
    static int compose(int first, int second) {
        int a = second >>> 16;
        return (((first >>> 16) * a) << 16) | ((first * a + second) & 0xffff);
    }

    static final int SAME = 1 << 16;

    int[] maps(int n) {
        return random.ints(n).map(map -> map | SAME).toArray();
    }
}
