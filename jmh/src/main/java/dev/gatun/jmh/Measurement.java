package dev.gatun.jmh;

import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * What one fork of JMH finds for an operation.
 *
 * @param error half of the 99.9% interval around the mean
 * @param bytes what it allocates in the median iteration: the last one also counts the closing of the device
 */
record Measurement(double micros, double error, double bytes) {
    /** How long a benchmark runs. */
    record Schedule(int warmUps, int iterations, int iterationMillis) {}

    static Measurement of(Class<?> owner, String method, String device, Schedule schedule) throws RunnerException {
        TimeValue iteration = TimeValue.milliseconds(schedule.iterationMillis());
        RunResult run = new Runner(new OptionsBuilder()
                        .include(Pattern.quote(owner.getName() + "." + method) + "$")
                        .param("deviceName", device)
                        .mode(Mode.AverageTime)
                        .timeUnit(TimeUnit.MICROSECONDS)
                        .forks(1)
                        .warmupIterations(schedule.warmUps())
                        .warmupTime(iteration)
                        .measurementIterations(schedule.iterations())
                        .measurementTime(iteration)
                        .addProfiler(GCProfiler.class)
                        .verbosity(VerboseMode.SILENT)
                        .shouldFailOnError(true)
                        .build())
                .runSingle();
        Result<?> time = run.getPrimaryResult();
        Result<?> bytes = run.getSecondaryResults().get("gc.alloc.rate.norm");
        return new Measurement(
                time.getScore(),
                time.getScoreError(),
                bytes == null ? Double.NaN : bytes.getStatistics().getPercentile(50));
    }

    String row(String label) {
        return "%-36s %10.3f us +- %-9.3f %8.1f B".formatted(label, micros, error, bytes);
    }
}
