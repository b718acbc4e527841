package dev.gatun.jmh.support;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * Adds the result {@code device.time} to a benchmark that calls {@link DeviceState#run}: the mean time of an operation by
 * the device's own clock, in the benchmark's unit. JMH's option {@code -prof dev.gatun.jmh.support.DeviceProfiler} turns it
 * on.
 *
 * <p>The time runs from an event before the work to one after it. It leaves out the host's wait, and includes any time for
 * which the device idles because the host has yet to queue the next launch. The events add to JMH's primary result.
 */
public final class DeviceProfiler implements InternalProfiler {
    // JMH gives a profiler no way to reach a benchmark's states, and a JVM runs one benchmark at a time.
    private static final LongAdder NANOS = new LongAdder();
    private static final LongAdder RUNS = new LongAdder();
    private static volatile boolean measuring;

    /** Makes the profiler. JMH calls this. */
    public DeviceProfiler() {}

    static boolean isMeasuring() {
        return measuring;
    }

    static void add(Duration time) {
        NANOS.add(time.toNanos());
        RUNS.increment();
    }

    @Override
    public String getDescription() {
        return "The time of DeviceState.run by the device's clock";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        NANOS.reset();
        RUNS.reset();
        measuring = true;
    }

    @Override
    public Collection<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        measuring = false;
        if (RUNS.sum() == 0) {
            return List.of();
        }
        double nanos = (double) NANOS.sum() / RUNS.sum() / benchmark.getOpsPerInvocation();
        String unit = TimeValue.tuToString(benchmark.getTimeUnit()) + "/op";
        return List.of(new ScalarResult(
                "device.time", nanos / benchmark.getTimeUnit().toNanos(1), unit, AggregationPolicy.AVG));
    }
}
