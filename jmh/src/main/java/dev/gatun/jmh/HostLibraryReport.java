package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.IntArray;
import dev.gatun.kernels.Matrices;
import dev.gatun.kernels.Product;
import dev.gatun.kernels.Scans;
import dev.gatun.kernels.Sorts;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** The kernel library on the host's cores beside the JDK and OpenBLAS, on Java arrays and on device arrays. */
final class HostLibraryReport {
    private static final int N = 1 << 24;
    private static final int SIDE = 2048;
    private static final int RUNS = 11;
    private static final long WARM_UP_NANOS = 2_000_000_000;

    private HostLibraryReport() {}

    static void print(String name) {
        try (Device device = Device.open(name)) {
            System.out.printf("The median of %d runs in ms, with the default candidates%n", RUNS);
            System.out.printf(
                    "%-24s %12s %12s   %-22s %9s %9s %9s%n",
                    "", "Java array", "device array", "peer", "time", "Java", "device");
            inPlace(
                    device,
                    "sort of 2^24 ints",
                    ints -> Sorts.sort(device, ints),
                    ints -> Sorts.sort(device, ints),
                    "Arrays.parallelSort",
                    Arrays::parallelSort);
            inPlace(
                    device,
                    "scan of 2^24 ints",
                    ints -> Scans.inclusiveSum(device, ints),
                    ints -> Scans.inclusiveSum(device, ints),
                    "Arrays.parallelPrefix",
                    ints -> Arrays.parallelPrefix(ints, Integer::sum));
            product(device);
        }
    }

    private static void inPlace(
            Device device,
            String label,
            Consumer<int[]> onJava,
            Consumer<IntArray> onDevice,
            String peer,
            Consumer<int[]> peers) {
        int[] input = new SplittableRandom(1).ints(N).toArray();
        int[] expected = new int[N];
        int[] found = new int[N];
        try (IntArray array = device.ints(N)) {
            double theirs = millis(() -> System.arraycopy(input, 0, expected, 0, N), () -> peers.accept(expected));
            double java = millis(() -> System.arraycopy(input, 0, found, 0, N), () -> onJava.accept(found));
            double resident = millis(() -> array.copyFrom(input), () -> onDevice.accept(array));
            LibraryReport.require(
                    Arrays.equals(expected, found) && Arrays.equals(expected, array.toArray()), "the " + label);
            row(label, java, resident, peer, theirs);
        }
    }

    /** OpenBLAS comes last, since its threads spin for a while after a call. */
    private static void product(Device device) {
        float[] a = small(1);
        float[] b = small(2);
        float[] c = new float[a.length];
        Product shape = Product.of(SIDE, SIDE, SIDE);
        try (FloatArray x = device.floats(a);
                FloatArray y = device.floats(b);
                FloatArray z = device.floats(c.length)) {
            double java = millis(() -> {}, () -> Matrices.multiply(device, shape, a, b, c));
            double resident = millis(() -> {}, () -> Matrices.multiply(device, shape, x, y, z));
            GroupReport.requireProduct(SIDE, a, b, c);
            LibraryReport.require(Arrays.equals(c, z.toArray()), "the product");
            row("f32 product at 2,048", java, resident, "OpenBLAS", openBlas(x, y, z));
            GroupReport.requireProduct(SIDE, a, b, z.toArray());
        }
    }

    private static float[] small(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[SIDE * SIDE];
        for (int k = 0; k < values.length; k++) values[k] = random.nextInt(-4, 4);
        return values;
    }

    private static double openBlas(FloatArray a, FloatArray b, FloatArray c) {
        String library = System.getenv().getOrDefault("GATUN_OPENBLAS", "libopenblas.so.0");
        MemorySegment function;
        try {
            function = SymbolLookup.libraryLookup(library, Arena.global())
                    .find("cblas_sgemm")
                    .orElseThrow();
        } catch (IllegalArgumentException e) {
            System.out.printf("NO BASELINE: %s cannot be loaded; GATUN_OPENBLAS can name the file%n", library);
            return Double.NaN;
        }
        ValueLayout i = ValueLayout.JAVA_INT;
        ValueLayout f = ValueLayout.JAVA_FLOAT;
        ValueLayout p = ValueLayout.JAVA_LONG;
        MethodHandle sgemm = Linker.nativeLinker()
                .downcallHandle(function, FunctionDescriptor.ofVoid(i, i, i, i, i, i, f, p, i, p, i, f, p, i));
        int rowMajor = 101;
        int plain = 111;
        return millis(() -> {}, () -> {
            try {
                sgemm.invokeExact(
                        rowMajor,
                        plain,
                        plain,
                        SIDE,
                        SIDE,
                        SIDE,
                        1f,
                        a.unsafeAddress(),
                        SIDE,
                        b.unsafeAddress(),
                        SIDE,
                        0f,
                        c.unsafeAddress(),
                        SIDE);
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private static void row(String label, double java, double resident, String peer, double theirs) {
        System.out.printf(
                "%-24s %12.2f %12.2f   %-22s %9.2f %8.2fx %8.2fx%n",
                label, java, resident, peer, theirs, theirs / java, theirs / resident);
    }

    private static double millis(Runnable prepare, Runnable work) {
        long[] nanos = new long[RUNS];
        // The JVM's compiler takes cores from the first runs, on either side.
        for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
            prepare.run();
            work.run();
        }
        for (int run = 0; run < RUNS; run++) {
            prepare.run();
            long start = System.nanoTime();
            work.run();
            nanos[run] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        return (double) nanos[RUNS / 2] / 1e6;
    }
}
