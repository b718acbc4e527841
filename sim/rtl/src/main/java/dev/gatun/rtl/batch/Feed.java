package dev.gatun.rtl.batch;

import dev.gatun.IntArray;

/** One instance's inputs for one cycle. Generated code calls it, and a replay calls {@link #random(long, long, long)}. */
public final class Feed {
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    private final Rows common;
    private final Rows own;
    private final int item;
    private final long seed;
    private final long cycle;

    /**
     * Some rows of a table, or of one for each instance. Cycles past them have the last.
     *
     * @param first the cycle of the first row
     * @param columns the ints of a row
     * @param stride the number of tables, whose ints are neighbours
     */
    record Rows(IntArray ints, long first, int count, int columns, int stride) {
        int get(long cycle, int column, int table) {
            return ints.get(((int) Math.min(cycle - first, count - 1) * columns + column) * stride + table);
        }
    }

    Feed(Rows common, Rows own, int item, long seed, long cycle) {
        this.common = common;
        this.own = own;
        this.item = item;
        this.seed = seed;
        this.cycle = cycle;
    }

    /** The output function of SplitMix64. */
    static long mix(long x) {
        long z = (x ^ (x >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }

    /** A function of its arguments alone, so that any instance can be run again by itself. Users keep seeds, so it must not change. */
    public static long random(long seed, long cycle, long salt) {
        return mix(mix(mix(seed + GOLDEN) + cycle * GOLDEN) + salt);
    }

    /** Makes a random number into a bit with a {@linkplain Probes.Input#chance chance}. */
    public static long toss(long random, long chance) {
        return ((random >>> 32) - chance) >>> 63;
    }

    public long random(long salt) {
        return random(seed, cycle, salt);
    }

    public int common(int column) {
        return common.get(cycle, column, 0);
    }

    public int own(int column) {
        return own.get(cycle, column, item);
    }
}
