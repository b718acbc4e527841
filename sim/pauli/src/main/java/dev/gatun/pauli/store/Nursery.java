package dev.gatun.pauli.store;

/** Gives the terms that a gate adds to one bucket their slots: first the listed holes, and then those past the extent. One item's view. */
final class Nursery {
    private final Buckets terms;
    private final Marks marks;
    private final Group group;
    private final int bucket;
    private final int[] births;
    private final int holes;
    private final int extent;
    private int present;

    /** @param births a shared counter */
    Nursery(Buckets terms, Marks marks, Group group, int bucket, int[] births) {
        this.terms = terms;
        this.marks = marks;
        this.group = group;
        this.bucket = bucket;
        this.births = births;
        holes = marks.holes(bucket);
        extent = marks.formerExtent(bucket);
    }

    void bear(long[] key, double value, int syndrome) {
        int slot = slot(group.take(births, 0, 1));
        if (slot >= terms.capacity()) return;
        terms.put(terms.start(bucket) + slot, key, value);
        marks.syndromes().set(terms.start(bucket) + slot, syndrome);
        present |= syndrome;
    }

    /** How many births have found room, as of the last barrier. */
    int stored() {
        return Math.min(births[0], holes + terms.capacity() - extent);
    }

    int slot(int birth) {
        return birth < holes ? (int) marks.list().get(Marks.holeAt(terms, bucket, birth)) : extent + birth - holes;
    }

    /** All items call this after a barrier. Returns the number of births to the first, and 0 to the others. */
    int close(Tally tally) {
        group.set(marks.present(), bucket, present);
        if (!group.leads()) return 0;
        int needed = extent + Math.max(0, births[0] - holes);
        if (needed > terms.capacity()) tally.lack(needed);
        else terms.extents().set(bucket, needed);
        return births[0];
    }
}
