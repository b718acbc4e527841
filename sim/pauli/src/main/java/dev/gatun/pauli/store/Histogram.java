package dev.gatun.pauli.store;

import dev.gatun.LongArray;
import dev.gatun.WorkItem;

/** Counts one digit of the ranks of the terms that a filter keeps. A group takes many buckets, so that few add to the result. */
record Histogram(Buckets terms, Filter filter, Rank rank, LongArray bins) {
    static final int MOST_GROUPS = 1024;

    void run(WorkItem item) {
        Group group = Group.whole(item);
        int[] counts = group.item().sharedInts(Rank.BINS);
        for (int bucket = group.number();
                bucket < terms.count();
                bucket += group.item().groupCountX()) {
            long end = terms.start(bucket) + terms.extents().get(bucket);
            for (long place = terms.start(bucket) + group.first(); place < end; place += group.size()) {
                long[] key = terms.key(place);
                double value = terms.values().get(place);
                int bin = filter.keeps(key, value) ? rank.bin(key, value) : -1;
                if (bin >= 0) group.take(counts, bin, 1);
            }
        }
        group.barrier();
        for (int bin = group.first(); bin < Rank.BINS; bin += group.size()) {
            if (counts[bin] != 0) bins.atomicAdd(bin, counts[bin]);
        }
    }
}
