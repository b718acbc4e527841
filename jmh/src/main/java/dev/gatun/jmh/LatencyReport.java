package dev.gatun.jmh;

import java.io.IOException;
import java.util.Optional;
import org.openjdk.jmh.runner.RunnerException;

/** The figures that JMH measures, with settings short enough to run on every change. */
final class LatencyReport {
    private static final Measurement.Schedule SCHEDULE = new Measurement.Schedule(5, 8, 500);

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
        Measurement measured = Measurement.of(owner, method, device, SCHEDULE);
        System.out.println(measured.row(label));
        return measured.micros();
    }
}
