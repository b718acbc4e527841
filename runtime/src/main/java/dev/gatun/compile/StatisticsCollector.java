package dev.gatun.compile;

import dev.gatun.runtime.modes.ProcessScope;
import dev.gatun.runtime.modes.Tallies;
import java.util.List;
import java.util.Objects;

/**
 * Opens process modes, and counts the kernels and tuning keys whose launches are issued while one is open, even those that
 * settle after it has closed. It is thread-safe.
 *
 * {@snippet :
 * StatisticsCollector collector = new StatisticsCollector();
 * try (ModeOverride _ = collector.open(ProcessMode.EXECUTE)) {
 *     serve(request);
 * }
 * long compiled = collector.reader().snapshot().kernels().compiled();
 * }
 */
public final class StatisticsCollector {
    private final Tallies tallies;

    /** Creates a collector that has counted nothing. */
    public StatisticsCollector() {
        this(new Tallies(() -> {}));
    }

    StatisticsCollector(Tallies tallies) {
        this.tallies = tallies;
    }

    /**
     * Sets the mode of all threads and devices, until the override is closed. If this collector has the same mode open
     * already, the override joins that one, and the mode lasts until all have closed.
     *
     * @param mode the mode
     * @return the override
     * @throws IllegalStateException if another mode or another collector is open, which then stays as it is
     */
    public ModeOverride open(ProcessMode mode) {
        return new ModeOverride(ProcessScope.open(Objects.requireNonNull(mode, "mode"), tallies));
    }

    /** {@return a view of the counts that can open nothing} */
    public StatisticsReader reader() {
        return new StatisticsReader(tallies);
    }

    /** {@return the first 1,000 kernels that could not be compiled or loaded, since a discarded launch does not throw} */
    public List<CompileFailure> failures() {
        return tallies.failures();
    }
}
