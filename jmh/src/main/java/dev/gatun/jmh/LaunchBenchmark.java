package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.IndexKernel;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Blocking launches so small that their cost is the runtime's. The kernels capture locals, as most users' do. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls open() first.
public class LaunchBenchmark {
    private static final int ITEMS = 100;

    @Param("cpu")
    public String deviceName;

    private final float[] hostX = new float[ITEMS];
    private final float[] hostY = new float[ITEMS];
    private final IndexKernel kept = saxpy(hostX, hostY);
    private Device device;
    private FloatArray deviceX;
    private FloatArray deviceY;

    @Setup
    public void open() {
        device = Device.open(deviceName);
        deviceX = device.floats(ITEMS);
        deviceY = device.floats(ITEMS);
    }

    @TearDown
    public void close() {
        device.close();
    }

    @Benchmark
    public void empty() {
        device.forEach(1, _ -> {});
    }

    @Benchmark
    public void deviceArrays() {
        FloatArray x = deviceX;
        FloatArray y = deviceY;
        device.forEach(ITEMS, i -> y.set(i, 2f * x.get(i) + y.get(i)));
    }

    @Benchmark
    public void capturedArrays() {
        device.forEach(ITEMS, saxpy(hostX, hostY));
    }

    /** What this allocates is the launch's own, since the caller makes no lambda. */
    @Benchmark
    public void keptKernel() {
        device.forEach(ITEMS, kept);
    }

    private static IndexKernel saxpy(float[] x, float[] y) {
        return i -> y[i] += 2f * x[i];
    }
}
