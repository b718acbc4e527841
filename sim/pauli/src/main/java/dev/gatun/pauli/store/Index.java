package dev.gatun.pauli.store;

import dev.gatun.IntArray;
import dev.gatun.WorkItem;
import dev.gatun.pauli.algebra.LinearMap;

/** Gives every term its syndrome for a window, and tallies which bits they have. */
record Index(Buckets terms, Marks marks, IntArray tables, Tally tally) {
    void run(WorkItem item) {
        Group group = Group.whole(item);
        int bucket = group.number();
        long start = terms.start(bucket);
        int extent = terms.extents().get(bucket);
        if (group.leads()) marks.present().set(bucket, 0);
        int present = 0;
        for (int slot = group.first(); slot < extent; slot += group.size()) {
            int syndrome = LinearMap.apply(at -> tables.get(at), terms.key(start + slot));
            if (terms.values().get(start + slot) == 0) syndrome = Marks.HOLE;
            marks.syndromes().set(start + slot, syndrome);
            present |= syndrome;
        }
        group.barrier();
        group.set(marks.present(), bucket, present);
        group.set(tally.cells(), tally.cell(group, Tally.PRESENT), present & ~Marks.HOLE);
    }
}
