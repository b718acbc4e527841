package dev.gatun.pauli.store;

import dev.gatun.IntArray;
import dev.gatun.Long2;
import dev.gatun.LongArray;

/**
 * What gates need beside the terms. It can be made again from them, so it is let go while they move.
 *
 * @param syndromes for each place
 * @param present for each bucket, at least the bits that its syndromes have
 * @param list two longs for each place. A bucket's part has its hits from the front, and its holes from the back
 * @param counts for each bucket, as {@link Select} found it: the hits, the holes and the extent
 */
record Marks(IntArray syndromes, IntArray present, LongArray list, IntArray counts) {
    /** The bit of a hole's syndrome. */
    static final int HOLE = Integer.MIN_VALUE;

    /** A term as it was before the gate. */
    record Hit(int slot, int syndrome, double value) {
        static Hit load(LongArray from, long at) {
            Long2 pair = Long2.load(from, at);
            return new Hit((int) pair.x(), (int) (pair.x() >> 32), Double.longBitsToDouble(pair.y()));
        }

        void store(LongArray to, long at) {
            new Long2(((long) syndrome << 32) | slot, Double.doubleToRawLongBits(value)).store(to, at);
        }
    }

    Hit hit(long place) {
        return Hit.load(list, 2 * place);
    }

    int hits(int bucket) {
        return counts.get(4L * bucket);
    }

    int holes(int bucket) {
        return counts.get(4L * bucket + 1);
    }

    int formerExtent(int bucket) {
        return counts.get(4L * bucket + 2);
    }

    /** Where the list has a bucket's hole with this number. */
    static long holeAt(Buckets terms, int bucket, int number) {
        return 2 * (terms.start(bucket + 1) - 1 - number);
    }
}
