package dev.gatun.jmh;

import dev.gatun.FloatArray;
import dev.gatun.IndexKernel;
import dev.gatun.Recording;
import dev.gatun.jmh.support.DeviceState;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Work on a stream that is so small that its cost is the queueing. {@code driver.cpp} does the same from C. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls prepare() first.
public class QueuedBenchmark {
    static final int ITEMS = 1024;
    static final int GROUP = 256;
    static final int RECORDED = 100;

    private IndexKernel saxpy;
    private Recording recording;

    @Setup
    public void prepare(DeviceState state) {
        FloatArray x = state.device().floats(ITEMS);
        FloatArray y = state.device().floats(ITEMS);
        float a = 2;
        saxpy = i -> y.set(i, y.get(i) + a * x.get(i));
        recording = state.device().record(stream -> {
            for (int k = 0; k < RECORDED; k++) {
                stream.forEach(ITEMS, saxpy);
            }
        });
    }

    /** The lambda is made once, so what this allocates is the launch's own. */
    @Benchmark
    public void lambda(DeviceState state) {
        state.stream().forEach(ITEMS, saxpy);
    }

    @Benchmark
    public void replay(DeviceState state) {
        state.run(stream -> stream.replay(recording));
    }
}
