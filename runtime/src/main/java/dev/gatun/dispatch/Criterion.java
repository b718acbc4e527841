package dev.gatun.dispatch;

/** What a {@link Policy} picks the least of. */
public enum Criterion {
    /** Latency. */
    FASTEST,
    /** Error, and then latency. */
    MOST_ACCURATE,
    /** Latency x (1 + penalty x error). */
    BALANCED
}
