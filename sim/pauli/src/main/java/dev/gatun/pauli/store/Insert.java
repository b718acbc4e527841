package dev.gatun.pauli.store;

import dev.gatun.IntArray;
import dev.gatun.WorkItem;
import dev.gatun.pauli.algebra.LinearMap;

/** Copies the terms of any buckets into those that their hashes name. None of their keys may be there yet.
 *
 * @param stays whether each term is known to belong in the bucket with the number that it has now
 */
record Insert(Buckets from, Buckets to, boolean stays, IntArray tables, Tally tally) {
    void run(WorkItem item) {
        Group group = Group.scalar(item);
        if (group.isSpare()) return;
        long start = from.start(group.number());
        int extent = from.extents().get(group.number());
        int kept = 0;
        for (int k = group.first(); k < extent; k += group.size()) {
            double value = from.values().get(start + k);
            if (value == 0) continue;
            long[] key = from.key(start + k);
            int bucket = stays ? group.number() : LinearMap.apply(at -> tables.get(at), key) & (to.count() - 1);
            int slot = stays && group.size() == 1 ? kept++ : to.extents().atomicAdd(bucket, 1);
            if (slot < to.capacity()) to.put(to.start(bucket) + slot, key, value);
            else tally.lack(slot + 1L);
        }
        if (kept > 0) to.extents().set(group.number(), kept);
    }
}
