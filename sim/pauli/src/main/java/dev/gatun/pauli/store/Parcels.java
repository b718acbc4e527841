package dev.gatun.pauli.store;

import dev.gatun.LongArray;

/**
 * Hits on their way between partitions, for a range of target buckets. There is a parcel for each entry whose mask leads to another
 * partition. It has a shelf for each bucket: the count, a spare long, and room for {@code most} hits, each followed by its key.
 *
 * @param remote a bit for each entry that has a parcel
 */
public record Parcels(LongArray words, int remote, int most, int buckets) {
    /** The longs of one shelf. */
    public static long shelf(int most, int length) {
        return 2 + (long) most * (length + 2);
    }

    boolean has(int entry) {
        return ((remote >> entry) & 1) != 0;
    }

    /** Where an entry's shelf for a bucket of the range starts. */
    long shelfAt(int entry, int inRange, int length) {
        return ((long) Integer.bitCount(remote & ((1 << entry) - 1)) * buckets + inRange) * shelf(most, length);
    }
}
