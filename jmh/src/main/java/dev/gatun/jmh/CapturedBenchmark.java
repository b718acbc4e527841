package dev.gatun.jmh;

import dev.gatun.Device;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Saxpy over plain Java arrays: bound by memory, so any copy that a launch makes shows at once. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls open() first.
public class CapturedBenchmark {
    /** As in the saxpy of Workloads at scale 1. */
    static final int ITEMS = 2048 * 2048;

    @Param("cpu")
    public String deviceName;

    private final float[] inputs = new float[ITEMS];
    private final float[] sums = new float[ITEMS];
    private Device device;

    @Setup
    public void open() {
        device = Device.open(deviceName);
        Arrays.fill(inputs, 1f);
    }

    @TearDown
    public void close() {
        device.close();
        for (float sum : sums) {
            if (sum == 0 || sum != sums[0]) {
                throw new AssertionError("not every item ran equally often");
            }
        }
    }

    @Benchmark
    public void gatun() {
        float[] x = inputs;
        float[] y = sums;
        device.forEach(ITEMS, i -> y[i] += 2f * x[i]);
    }

    @Benchmark
    public void stream() {
        float[] x = inputs;
        float[] y = sums;
        IntStream.range(0, ITEMS).parallel().forEach(i -> y[i] += 2f * x[i]);
    }
}
