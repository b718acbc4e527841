package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * {@link GroupKernels} beside nvcc on a GPU, and elsewhere beside parallel streams. The inputs are small integers, so each
 * result is exact in any order of addition.
 */
final class GroupReport {

    /** Not a power of two, which would make a column's elements evict each other from the stream's cache. */
    private static final int CPU_SIZE = 960;

    private static final int GPU_SIZE = 4096;
    private static final int CPU_VALUES = 1 << 24;
    private static final int GPU_VALUES = 1 << 27;

    private final Device device;
    private final boolean gpu;
    private final Optional<Timings> nvcc;

    private GroupReport(Device device) throws IOException {
        this.device = device;
        gpu = device.name().startsWith("cuda");
        nvcc = gpu ? Baseline.CUDA_GROUPS.measure(device.name(), "" + GPU_SIZE, "" + GPU_VALUES) : Optional.empty();
    }

    static void print(String name) throws IOException {
        try (Device device = Device.open(name)) {
            GroupReport report = new GroupReport(device);
            int n = report.gpu ? GPU_SIZE : CPU_SIZE;
            int count = report.gpu ? GPU_VALUES : CPU_VALUES;
            System.out.printf("Products of %d x %d floats, and sums of %d: best times in ms%n", n, n, count);
            System.out.printf("%-10s %10s   %-24s %10s %10s%n", "", "gatun", "peer", "time", "speed");
            report.products(n);
            report.sums(count);
        }
    }

    /** From -4 to 3. */
    private static float input(int index) {
        return (index * 0x9e3779b1) >> 29;
    }

    private FloatArray inputs(int offset, int length) {
        FloatArray array = device.floats(length);
        device.forEach(length, i -> array.set(i, input(offset + i)));
        return array;
    }

    private void products(int n) {
        try (FloatArray a = inputs(0, n * n);
                FloatArray b = inputs(n * n, n * n);
                FloatArray first = device.floats((long) n * n);
                FloatArray second = device.floats((long) n * n)) {
            float[] left = a.toArray();
            float[] right = b.toArray();
            Map<String, Double> streams = gpu ? Map.of() : streamProducts(n, left, right);
            double tiled = bestMillis(() -> GroupKernels.tiled(device, n, a, b, first));
            requireProduct(n, left, right, first.toArray());
            rows("tiled", tiled, streams);
            double blocked = bestMillis(() -> GroupKernels.blocked(device, n, a, b, second));
            requireProduct(n, left, right, second.toArray());
            rows("blocked", blocked, streams);
        }
    }

    /** The textbook's order of loops, and the order whose inner loop the JVM can vectorise. */
    private Map<String, Double> streamProducts(int n, float[] a, float[] b) {
        Map<String, Double> times = new LinkedHashMap<>();
        float[] c = new float[n * n];
        times.put(
                "stream, loops i j k",
                bestMillis(() -> IntStream.range(0, n).parallel().forEach(i -> {
                    for (int j = 0; j < n; j++) {
                        float sum = 0;
                        for (int k = 0; k < n; k++) {
                            sum += a[i * n + k] * b[k * n + j];
                        }
                        c[i * n + j] = sum;
                    }
                })));
        requireProduct(n, a, b, c);

        // The JVM vectorises only over separate rows with one index.
        float[][] rowsOfB = new float[n][];
        Arrays.setAll(rowsOfB, k -> Arrays.copyOfRange(b, k * n, (k + 1) * n));
        Arrays.fill(c, 0);
        times.put(
                "stream, loops i k j",
                bestMillis(() -> IntStream.range(0, n).parallel().forEach(i -> {
                    float[] sums = new float[n];
                    for (int k = 0; k < n; k++) {
                        float factor = a[i * n + k];
                        float[] row = rowsOfB[k];
                        for (int j = 0; j < n; j++) {
                            sums[j] = Math.fma(factor, row[j], sums[j]);
                        }
                    }
                    System.arraycopy(sums, 0, c, i * n, n);
                })));
        requireProduct(n, a, b, c);
        return times;
    }

    /** Freivalds' test, which takes every element into account without a second product: c v = a (b v) for a random v. */
    static void requireProduct(int n, float[] a, float[] b, float[] c) {
        double[] v =
                new SplittableRandom(1).ints(n, 1, 1 << 16).asDoubleStream().toArray();
        if (!Arrays.equals(times(c, v), times(a, times(b, v)))) {
            throw new AssertionError("the product is wrong");
        }
    }

    private static double[] times(float[] matrix, double[] vector) {
        double[] result = new double[vector.length];
        for (int row = 0; row < vector.length; row++) {
            for (int k = 0; k < vector.length; k++) {
                result[row] += matrix[row * vector.length + k] * vector[k];
            }
        }
        return result;
    }

    /** With one value to an item the shuffles count most, and with sixteen the loads do. */
    private void sums(int count) {
        try (FloatArray values = inputs(0, count)) {
            float[] copy = values.toArray();
            for (int perItem : new int[] {1, 16}) {
                int span = perItem * GroupKernels.SUM_GROUP;
                float[] expected = new float[count / span];
                Runnable stream =
                        () -> IntStream.range(0, expected.length).parallel().forEach(group -> {
                            float sum = 0;
                            for (int k = 0; k < span; k++) {
                                sum += copy[group * span + k];
                            }
                            expected[group] = sum;
                        });
                stream.run();
                try (FloatArray sums = device.floats(expected.length)) {
                    double time = bestMillis(() -> GroupKernels.sum(device, perItem, values, sums));
                    if (!Arrays.equals(expected, sums.toArray())) {
                        throw new AssertionError("the sums are wrong");
                    }
                    rows("sum" + perItem, time, gpu ? Map.of() : Map.of("stream", bestMillis(stream)));
                }
            }
        }
    }

    private void rows(String kernel, double time, Map<String, Double> streams) {
        Map<String, Double> peers =
                nvcc.map(times -> Map.of("nvcc", times.of(kernel))).orElse(streams);
        peers.forEach((peer, theirs) ->
                System.out.printf("%-10s %10.3f   %-24s %10.3f %9.2fx%n", kernel, time, peer, theirs, theirs / time));
        if (peers.isEmpty()) {
            System.out.printf("%-10s %10.3f%n", kernel, time);
        }
    }

    /** A launch and its wait, as the baseline times them. The JVM's compiler needs longer to settle than a GPU does. */
    private double bestMillis(Runnable work) {
        work.run();
        long best = Long.MAX_VALUE;
        long stop = System.nanoTime() + (gpu ? 300_000_000L : 1_000_000_000L);
        for (int run = 0; run < 3 || System.nanoTime() < stop; run++) {
            long start = System.nanoTime();
            work.run();
            best = Math.min(best, System.nanoTime() - start);
        }
        return best / 1e6;
    }
}
