package dev.gatun.compile;

import dev.gatun.runtime.modes.Tallies;

/** Reads a {@link StatisticsCollector}'s counts from any thread, without a lock. */
public final class StatisticsReader {
    private final Tallies tallies;

    StatisticsReader(Tallies tallies) {
        this.tallies = tallies;
    }

    /** {@return the counts} They only grow, and never show more settled than registered, or more stored than settled. */
    public Statistics snapshot() {
        return tallies.snapshot();
    }
}
