package dev.gatun.pauli.store;

import dev.gatun.LongArray;
import dev.gatun.WorkItem;
import dev.gatun.pauli.algebra.ExactSum;

/**
 * Where a launch counts, so that the host need not wait after each. Every launch between two waits has its own <em>line</em>. A line
 * has a stripe for each sixteenth of the groups, since lanes that added to one cache line would take turns.
 *
 * <p>Before the lines stands, for each, the capacity that an earlier line's launch lacked. While that is not zero, launches do nothing.
 */
record Tally(LongArray cells, int line) {
    static final int LINES = Window.MOST_PROBES;

    static final int TERMS = 0;
    static final int HITS = 1;
    static final int MOST = 2;
    static final int PRESENT = 3;
    static final int LIMBS = 4;

    private static final int STRIPES = 16;
    private static final int STRIPE = 8;
    private static final int HEADER = LINES + 1;

    /** The cells of so many lines. */
    static int size(int lines) {
        return HEADER + lines * STRIPES * STRIPE;
    }

    static Outcome read(long[] cells, int line) {
        long terms = 0;
        long hits = 0;
        long most = 0;
        int present = 0;
        long[] limbs = new long[ExactSum.LIMBS];
        for (int at = size(line); at < size(line + 1); at += STRIPE) {
            terms += cells[at + TERMS];
            hits += cells[at + HITS];
            present |= (int) cells[at + PRESENT];
            most = Math.max(most, cells[at + MOST]);
            for (int k = 0; k < limbs.length; k++) limbs[k] += cells[at + LIMBS + k];
        }
        return new Outcome((int) cells[line + 1], terms, hits, most, present, limbs);
    }

    long lacked() {
        return cells.get(line);
    }

    /** Whether an earlier launch lacked room, which it then tells the next. */
    boolean halts(WorkItem item) {
        if (lacked() != 0 && item.globalX() == 0) lack(lacked());
        return lacked() != 0;
    }

    void lack(long capacity) {
        cells.atomicMax(line + 1L, capacity);
    }

    int cell(Group group, int field) {
        int shift = Math.max(0, 28 - Integer.numberOfLeadingZeros(group.item().groupCountX() - 1));
        return size(line) + (group.item().groupX() >> shift) * STRIPE + field;
    }

    /** All items of the group call this. */
    void add(Group group, long terms, ExactSum sum) {
        group.add(cells, cell(group, TERMS), terms);
        for (int k = 0; k < ExactSum.LIMBS; k++) group.add(cells, cell(group, LIMBS + k), sum.limb(k));
    }
}
