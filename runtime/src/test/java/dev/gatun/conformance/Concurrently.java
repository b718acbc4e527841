package dev.gatun.conformance;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Spreads dynamic tests over the cores, since a GPU's driver compiles each kernel on the thread that launches it. */
public final class Concurrently {
    private Concurrently() {}

    /** Starts the tests, and returns tests of the same names that wait for their verdicts. */
    public static Stream<DynamicTest> run(Stream<DynamicTest> tests) {
        ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        List<DynamicTest> started = tests.map(test -> start(pool, test)).toList();
        return started.stream().onClose(pool::close);
    }

    private static DynamicTest start(ExecutorService pool, DynamicTest test) {
        Future<Throwable> verdict = pool.submit(() -> {
            try {
                test.getExecutable().execute();
                return null;
            } catch (Throwable failure) {
                return failure;
            }
        });
        return DynamicTest.dynamicTest(test.getDisplayName(), () -> {
            Throwable failure = verdict.get();
            if (failure != null) throw failure;
        });
    }
}
