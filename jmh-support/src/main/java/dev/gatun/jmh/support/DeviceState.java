package dev.gatun.jmh.support;

import dev.gatun.Device;
import dev.gatun.DeviceEvent;
import dev.gatun.DeviceStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * An open device and a stream for a JMH benchmark, shared by its threads. Take it as a parameter of setup and benchmark methods:
 *
 * {@snippet :
 * @Benchmark
 * public void scale(DeviceState state) {
 *     FloatArray x = this.x; // made by state.device() in a setup method
 *     state.run(stream -> stream.forEach(x.length(), i -> x.set(i, 2 * x.get(i))));
 * }
 * }
 *
 * <p>A call on a stream returns before its work has run, so a benchmark that only makes the call measures the queueing.
 * {@link #run} waits for the work, and gives the device's own time for it to the {@link DeviceProfiler}. Either way, no work
 * is carried from one iteration into the next, and a kernel's fault fails the benchmark.
 */
@State(Scope.Benchmark) // With a narrower scope, JMH would give a setup method another instance than the benchmark.
public class DeviceState {
    private static final String BEST = "best";

    /** A device's name, or {@code best} for {@link Device#best}. JMH's option {@code -p deviceName=cpu,cuda:0} sets it. */
    @Param(BEST)
    public String deviceName = BEST;

    private @Nullable DeviceStream stream;

    /** Makes a state that is not open yet. JMH calls this. */
    public DeviceState() {}

    /**
     * {@return the device, which is closed with all of its arrays when the trial ends}
     *
     * @throws IllegalStateException outside a trial
     */
    public final Device device() {
        return stream().device();
    }

    /**
     * {@return the stream, for a benchmark of the queueing itself, or to order setup work}
     *
     * @throws IllegalStateException outside a trial
     */
    public final DeviceStream stream() {
        DeviceStream open = stream;
        if (open == null) {
            throw new IllegalStateException(
                    "This DeviceState is not open: take it as a parameter of a setup or benchmark method, and JMH opens it");
        }
        return open;
    }

    /**
     * Queues work and waits for it, so that JMH's time covers all of it. What the work throws, or faults with, is thrown.
     *
     * @param work queues launches, copies or replays on the stream that it is given
     * @throws IllegalStateException outside a trial
     */
    public final void run(Consumer<? super DeviceStream> work) {
        DeviceStream open = stream();
        if (!DeviceProfiler.isMeasuring()) {
            work.accept(open);
            open.sync();
            return;
        }
        try (DeviceEvent start = open.recordEvent()) {
            work.accept(open);
            try (DeviceEvent end = open.recordEvent()) {
                open.sync();
                DeviceProfiler.add(end.since(start));
            }
        }
    }

    /** Opens the device and the stream. JMH calls this before the setup methods that take this state. */
    @Setup(Level.Trial)
    public final void open() {
        Device device = deviceName.equals(BEST) ? Device.best() : Device.open(deviceName);
        try {
            stream = device.newStream();
        } catch (RuntimeException | Error e) {
            device.close();
            throw e;
        }
    }

    /** Waits for the stream, and throws its fault. JMH calls this before and after each iteration. */
    @Setup(Level.Iteration)
    @TearDown(Level.Iteration)
    public final void drain() {
        stream().sync();
    }

    /** Closes the device. JMH calls this when the trial ends. */
    @TearDown(Level.Trial)
    public final void close() {
        DeviceStream open = stream;
        stream = null;
        if (open != null) {
            open.device().close();
        }
    }
}
