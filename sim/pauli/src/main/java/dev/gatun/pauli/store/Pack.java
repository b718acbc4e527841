package dev.gatun.pauli.store;

import dev.gatun.LongArray;
import dev.gatun.WorkItem;

/** Fills the parcel of one entry with the hits that another partition's buckets, from {@code firstBucket} on, need. */
record Pack(Buckets terms, Marks marks, LongArray code, Window.Step step, int entry, Parcels outbox, int firstBucket) {
    void run(WorkItem item) {
        Group group = Group.scalar(item);
        if (group.isSpare()) return;
        int length = terms.length().get();
        int inRange = group.number();
        int source = ((firstBucket + inRange) ^ step.hash(code, entry, length)) & (terms.count() - 1);
        long start = terms.start(source);
        long shelf = outbox.shelfAt(entry, inRange, length);
        int hits = marks.hits(source);
        if (group.leads()) outbox.words().set(shelf, hits);
        for (int k = group.first(); k < hits; k += group.size()) {
            Marks.Hit hit = marks.hit(start + k);
            long at = shelf + Parcels.shelf(k, length);
            hit.store(outbox.words(), at);
            Buckets.write(terms.key(start + hit.slot()), outbox.words(), at + 2);
        }
    }
}
