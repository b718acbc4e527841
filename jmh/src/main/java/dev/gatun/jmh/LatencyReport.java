package dev.gatun.jmh;

import java.io.IOException;
import java.util.Optional;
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

/** The figures that JMH measures, with settings short enough to run on every change. */
final class LatencyReport {
    private static final TimeValue ITERATION = TimeValue.milliseconds(500);

    /** Memory bandwidth drifts on a shared machine, so the two sides of a comparison take turns. */
    private static final int ROUNDS = 3;

    private LatencyReport() {}

    static void printLaunches(String device) throws IOException, RunnerException {
        System.out.println("Blocking launch: mean time with its 99.9% interval, and bytes allocated");
        Optional<Timings> c = device.startsWith("cuda") ? Baseline.CUDA_LAUNCH.measure(device) : Optional.empty();
        double empty = measure("empty kernel", LaunchBenchmark.class, "empty", device);
        if (c.isPresent()) {
            double micros = c.get().of("empty");
            System.out.printf(
                    "%-36s %10.3f us; Gatun takes %.2fx as long%n", "empty kernel, from C", micros, empty / micros);
        }
        measure("100 items, device arrays", LaunchBenchmark.class, "deviceArrays", device);
        measure("100 items, captured float[]", LaunchBenchmark.class, "capturedArrays", device);
        measure("the same, with the lambda made once", LaunchBenchmark.class, "keptKernel", device);
    }

    static void printCaptured(String device) throws RunnerException {
        System.out.printf("Saxpy over captured float[%d]: mean time, any copies included%n", CapturedBenchmark.ITEMS);
        double gatun = 0;
        double stream = 0;
        for (int round = 0; round < ROUNDS; round++) {
            gatun += measure("gatun", CapturedBenchmark.class, "gatun", device);
            stream += measure("parallel stream", CapturedBenchmark.class, "stream", device);
        }
        System.out.printf("%-36s %9.2fx%n", "Gatun's speed vs the stream", stream / gatun);
    }

    /** Prints one benchmark's row, and returns its mean time in microseconds. */
    private static double measure(String label, Class<?> owner, String method, String device) throws RunnerException {
        RunResult run = new Runner(new OptionsBuilder()
                        .include(Pattern.quote(owner.getName() + "." + method) + "$")
                        .param("deviceName", device)
                        .mode(Mode.AverageTime)
                        .timeUnit(TimeUnit.MICROSECONDS)
                        .forks(1)
                        .warmupIterations(5)
                        .warmupTime(ITERATION)
                        .measurementIterations(8)
                        .measurementTime(ITERATION)
                        .addProfiler(GCProfiler.class)
                        .verbosity(VerboseMode.SILENT)
                        .shouldFailOnError(true)
                        .build())
                .runSingle();
        Result<?> time = run.getPrimaryResult();
        Result<?> bytes = run.getSecondaryResults().get("gc.alloc.rate.norm");
        System.out.printf(
                "%-36s %10.3f us +- %-9.3f %6.0f B%n",
                label, time.getScore(), time.getScoreError(), bytes == null ? Double.NaN : bytes.getScore());
        return time.getScore();
    }
}
