package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.runtime.modes.ProcessScope;
import dev.gatun.runtime.modes.StreamModes;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The launch path's own calls for modes and statistics, which no option takes out of a launch. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls open() first.
public class ModeBenchmark {
    @Param("cpu")
    public String deviceName;

    private Device device;
    private StreamModes modes;

    @Setup
    public void open() {
        device = Device.open(deviceName);
        modes = dev.gatun.runtime.launch.Bridge.launcherOf(device).modes();
    }

    @TearDown
    public void close() {
        device.close();
    }

    @Benchmark
    public Object nothing() {
        return modes;
    }

    @Benchmark
    public Object modes() {
        ProcessScope scope = ProcessScope.current();
        return modes.executes(scope) ? ProcessScope.talliesOf(scope) : modes;
    }

    @Benchmark
    public void launch() {
        device.forEach(1, _ -> {});
    }
}
