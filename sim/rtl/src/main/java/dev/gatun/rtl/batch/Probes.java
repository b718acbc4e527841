package dev.gatun.rtl.batch;

import java.util.List;

/**
 * What a batch drives and reads of a design, which decides its code.
 *
 * @param clocks the net of each
 * @param stop the nets that end an instance when they have {@code stopValue}; none if nothing does
 * @param outputs the nets of each
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Probes(int[] clocks, List<Input> inputs, int[] stop, long[] stopValue, List<int[]> outputs) {
    public enum Source {
        /** The table that all instances share. */
        COMMON,
        /** The instance's own table. */
        OWN,
        RANDOM
    }

    /**
     * An input that is set before each cycle.
     *
     * @param column for a table, the first of its ints in a row
     * @param chance for a random input of one bit, the probability of 1 times 2^32; else -1
     */
    public record Input(String name, int width, Source source, int column, long chance) {
        /** Tells this input's random numbers from the others'. */
        public long salt(int limb) {
            return Feed.mix(Feed.mix(name.hashCode()) + limb);
        }
    }
}
