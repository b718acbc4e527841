package dev.gatun.jmh;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.openjdk.jmh.runner.RunnerException;

/** The cost of a launch on a stream and of a replay. On a GPU they stand beside the same calls from C and from JCuda. */
final class QueuedReport {
    /** {@code driver.cpp} measures for as long. */
    private static final Measurement.Schedule SCHEDULE = new Measurement.Schedule(12, 6, 250);

    /** The driver's own cost drifts by a tenth on a shared machine, so the sides take turns. */
    private static final int ROUNDS = 3;

    private QueuedReport() {}

    static Path ptx() {
        return Baseline.sources().resolve("saxpy.ptx");
    }

    static void print(String device) throws IOException, RunnerException {
        System.out.printf(
                "Saxpy over %d floats on a stream: mean time with its 99.9%% interval, and bytes allocated%n",
                QueuedBenchmark.ITEMS);
        for (int round = 1; round <= ROUNDS; round++) {
            System.out.printf("round %d%n", round);
            printRound(device, round == ROUNDS);
        }
    }

    private static void printRound(String device, boolean withJCuda) throws IOException, RunnerException {
        boolean gpu = device.startsWith("cuda");
        Optional<Timings> c = gpu ? Baseline.CUDA_DRIVER.measure(device, "queued", ptx().toString()) : Optional.empty();
        Optional<Double> launch = c.map(times -> times.of("launch"));
        launch.ifPresent(micros -> System.out.printf("%-36s %10.3f us%n", "queued launch, from C", micros));
        print("queued launch of a lambda", QueuedBenchmark.class, "lambda", device, launch);
        if (gpu) {
            print("queued launch of a bound stub", StubBenchmark.class, "launch", device, launch);
        }
        Optional<Double> replay = c.map(times -> times.of("replay"));
        replay.ifPresent(micros -> System.out.printf("%-36s %10.3f us%n", "graph of 100 and a wait, from C", micros));
        print("replay of 100 and a wait", QueuedBenchmark.class, "replay", device, replay);
        if (gpu && withJCuda) {
            print("queued launch, from JCuda", JCudaBenchmark.class, "launch", device, launch);
        }
    }

    private static void print(String label, Class<?> owner, String method, String device, Optional<Double> c)
            throws RunnerException {
        Measurement measured = Measurement.of(owner, method, device, SCHEDULE);
        System.out.println(measured.row(label)
                + c.map(micros -> "   %.2fx C's time".formatted(measured.micros() / micros))
                        .orElse(""));
    }
}
