package dev.gatun.pauli.store;

import dev.gatun.WorkItem;

/**
 * Drops every term that a filter does not keep.
 *
 * @param magnitude 0, or the magnitude that each kept term gets
 */
record Sweep(Buckets terms, Marks marks, Filter filter, double scale, double magnitude, Tally tally) {
    void run(WorkItem item) {
        Group group = Group.scalar(item);
        if (group.isSpare()) return;
        long start = terms.start(group.number());
        long end = start + terms.extents().get(group.number());
        Losses losses = new Losses(terms, marks, scale);
        for (long place = start + group.first(); place < end; place += group.size()) {
            double value = terms.values().get(place);
            if (value != 0 && losses.sift(place, filter) && magnitude != 0)
                terms.values().set(place, Math.copySign(magnitude, value));
        }
        losses.report(group, tally, 0, 0);
    }
}
