package dev.gatun.compile;

import dev.gatun.runtime.modes.Tallies;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * Compiles and tunes all that a workload needs, without running its kernels.
 *
 * {@snippet :
 * WarmUp.Report report = WarmUp.run(() -> service.handle(sampleRequest), System.err::println);
 * }
 *
 * <p>The workload is run twice: under {@link ProcessMode#COMPILE_ONLY}, which gathers its kernels for one parallel batch, and
 * under {@link ProcessMode#COMPILE_AND_AUTOTUNE}. Both modes hold for every thread, so warm up before taking traffic. Copies
 * run, but what a kernel would have written is unspecified, so the workload must not loop until a result is right. It
 * should use devices that stay open.
 */
public final class WarmUp {
    /** What a warm-up is doing. */
    public enum Stage {
        /** The first run of the workload. */
        GATHERING,
        /** The batch of what that has queued. */
        COMPILING,
        /** The second run, in which tuners measure. */
        TUNING,
        /** Nothing is left. */
        DONE
    }

    /**
     * How far a warm-up has come.
     *
     * @param stage what it is doing
     * @param statistics the counts so far
     */
    public record Progress(Stage stage, Statistics statistics) {
        /** {@return text such as {@code compiling: 12 of 50 kernels, 0 of 3 tuning keys}} */
        @Override
        public String toString() {
            return stage.name().toLowerCase(Locale.ROOT) + ": "
                    + statistics.kernels().settled() + " of "
                    + statistics.kernels().registered() + " kernels, "
                    + statistics.tuning().settled() + " of "
                    + statistics.tuning().registered() + " tuning keys";
        }
    }

    /**
     * What a warm-up has done.
     *
     * @param statistics the final counts
     * @param failures the kernels that launches will throw for
     * @param time how long it took
     */
    public record Report(Statistics statistics, List<CompileFailure> failures, Duration time) {}

    private final Consumer<? super Progress> listener;
    private final ReentrantLock reporting = new ReentrantLock();
    private final Tallies tallies = new Tallies(this::report);
    private volatile Stage stage = Stage.GATHERING;

    private WarmUp(Consumer<? super Progress> listener) {
        this.listener = listener;
    }

    /**
     * Warms up without reports of progress.
     *
     * @param workload launches what is to be compiled and tuned
     * @return what was done
     * @throws IllegalStateException if a process mode is open
     */
    public static Report run(Runnable workload) {
        return run(workload, _ -> {});
    }

    /**
     * Warms up. What the workload throws ends the warm-up, and is thrown here.
     *
     * @param workload launches what is to be compiled and tuned
     * @param progress is told of each stage and of each kernel or key that settles, by one thread at a time
     * @return what was done
     * @throws IllegalStateException if a process mode is open
     */
    public static Report run(Runnable workload, Consumer<? super Progress> progress) {
        Objects.requireNonNull(workload, "workload");
        return new WarmUp(Objects.requireNonNull(progress, "progress")).warm(workload);
    }

    private Report warm(Runnable workload) {
        long start = System.nanoTime();
        StatisticsCollector collector = new StatisticsCollector(tallies);
        try {
            try (ModeOverride _ = collector.open(ProcessMode.COMPILE_ONLY)) {
                enter(Stage.GATHERING);
                workload.run();
                enter(Stage.COMPILING);
                tallies.compileQueued();
            }
            try (ModeOverride _ = collector.open(ProcessMode.COMPILE_AND_AUTOTUNE)) {
                enter(Stage.TUNING);
                workload.run();
            }
            enter(Stage.DONE);
        } finally {
            stage = Stage.DONE;
        }
        return new Report(tallies.snapshot(), tallies.failures(), Duration.ofNanos(System.nanoTime() - start));
    }

    private void enter(Stage next) {
        stage = next;
        tell();
    }

    /** What settles after the warm-up, such as a key that its device abandons, is no news to the listener. */
    private void report() {
        if (stage != Stage.DONE) {
            tell();
        }
    }

    private void tell() {
        reporting.lock();
        try {
            listener.accept(new Progress(stage, tallies.snapshot()));
        } finally {
            reporting.unlock();
        }
    }
}
