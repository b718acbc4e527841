package dev.gatun.pauli.store;

import dev.gatun.WorkItem;

/** Puts each bucket back as {@link Select} found it, but for its syndromes. */
record Undo(Buckets terms, Marks marks) {
    void run(WorkItem item) {
        Group group = Group.scalar(item);
        if (group.isSpare()) return;
        int bucket = group.number();
        long start = terms.start(bucket);
        for (int k = group.first(); k < marks.hits(bucket); k += group.size()) {
            Marks.Hit hit = marks.hit(start + k);
            terms.values().set(start + hit.slot(), hit.value());
        }
        for (int k = group.first(); k < marks.holes(bucket); k += group.size()) {
            terms.values().set(start + marks.list().get(Marks.holeAt(terms, bucket, k)), 0);
        }
        if (group.leads()) terms.extents().set(bucket, marks.formerExtent(bucket));
    }
}
