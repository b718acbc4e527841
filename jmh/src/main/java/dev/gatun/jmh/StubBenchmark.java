package dev.gatun.jmh;

import dev.gatun.DeviceStream;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.cuda.CudaDevice;
import dev.gatun.jmh.support.DeviceState;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The launch of {@link QueuedBenchmark} through a bound stub, with the PTX that C and JCuda launch. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls prepare() first.
public class StubBenchmark {
    /** The kernels of {@code saxpy.ptx}. */
    public interface Kernels {
        void saxpy(DeviceStream stream, Grid grid, int n, float a, FloatArray x, FloatArray y);
    }

    private final Grid grid = Grid.of(QueuedBenchmark.ITEMS / QueuedBenchmark.GROUP, QueuedBenchmark.GROUP);
    private Kernels kernels;
    private FloatArray x;
    private FloatArray y;

    @Setup
    public void prepare(DeviceState state) throws IOException {
        kernels = CudaDevice.of(state.device()).load(QueuedReport.ptx()).bind(Kernels.class);
        x = state.device().floats(QueuedBenchmark.ITEMS);
        y = state.device().floats(QueuedBenchmark.ITEMS);
    }

    @Benchmark
    public void launch(DeviceState state) {
        kernels.saxpy(state.stream(), grid, QueuedBenchmark.ITEMS, 2, x, y);
    }
}
