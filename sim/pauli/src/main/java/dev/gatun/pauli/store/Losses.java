package dev.gatun.pauli.store;

import dev.gatun.pauli.algebra.ExactSum;

/** The terms that one item drops, and the sum of their scaled squares. */
final class Losses {
    private final Buckets terms;
    private final Marks marks;
    private final double scale;
    private final ExactSum squares = new ExactSum();
    private int deaths;

    Losses(Buckets terms, Marks marks, double scale) {
        this.terms = terms;
        this.marks = marks;
        this.scale = scale;
    }

    /** Counts a term that was never stored. */
    void count(double value) {
        double scaled = value * scale;
        squares.add(scaled * scaled);
    }

    /** Counts two terms for the price of one. */
    void count(double first, double second) {
        double a = first * scale;
        double b = second * scale;
        squares.add(Math.fma(a, a, b * b));
    }

    /** Drops a term unless the filter keeps it, and says whether it stays. */
    boolean sift(long place, Filter filter) {
        if (filter.keeps(terms.key(place), terms.values().get(place))) return true;
        count(terms.values().get(place));
        terms.values().set(place, 0);
        marks.syndromes().set(place, Marks.HOLE);
        deaths++;
        return false;
    }

    /**
     * Gives a hit of the bucket that starts here its new coefficient, or drops it. Which is a toss-up, so there is no branch. Returns what
     * the caller must count.
     */
    double settle(long start, Marks.Hit hit, double value, double cutoff) {
        long bits = Double.doubleToRawLongBits(value);
        long dies = ((bits & Long.MAX_VALUE) - Double.doubleToRawLongBits(cutoff) - 1) >> 63;
        terms.values().set(start + hit.slot(), Double.longBitsToDouble(bits & ~dies));
        marks.syndromes().set(start + hit.slot(), hit.syndrome() | ((int) dies & Marks.HOLE));
        deaths -= (int) dies;
        return Double.longBitsToDouble(bits & dies);
    }

    /** All items of the group call this. */
    void report(Group group, Tally tally, int births, int hits) {
        if (group.leads() && hits > 0) tally.cells().atomicAdd(tally.cell(group, Tally.HITS), hits);
        tally.add(group, births - deaths, squares);
    }
}
