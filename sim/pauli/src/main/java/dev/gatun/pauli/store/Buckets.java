package dev.gatun.pauli.store;

import dev.gatun.Constant;
import dev.gatun.DoubleArray;
import dev.gatun.IntArray;
import dev.gatun.Long2;
import dev.gatun.LongArray;

/**
 * The terms, in 2^bits buckets of equal capacity. A bucket's slots up to its <em>extent</em> are in use, and those of them whose
 * coefficient is zero are holes. A <em>place</em> numbers a slot among those of all buckets.
 *
 * @param length of a key
 */
record Buckets(Constant<Integer> length, LongArray keys, DoubleArray values, IntArray extents, int bits, int capacity) {
    /** A slot's number and a fingerprint share an int in {@link Merge}'s table, which must fit in shared memory. */
    static final int MOST_CAPACITY = 2048;

    int count() {
        return 1 << bits;
    }

    long places() {
        return (long) capacity << bits;
    }

    long start(int bucket) {
        return (long) bucket * capacity;
    }

    long[] key(long place) {
        return read(keys, place * length.get());
    }

    void put(long place, long[] key, double value) {
        write(key, keys, place * length.get());
        values.set(place, value);
    }

    /** A key from an even index of any array. */
    long[] read(LongArray from, long at) {
        long[] key = new long[length.get()];
        for (int w = 0; w < key.length; w += 2) {
            Long2 pair = Long2.load(from, at + w);
            key[w] = pair.x();
            key[w + 1] = pair.y();
        }
        return key;
    }

    static void write(long[] key, LongArray to, long at) {
        for (int w = 0; w < key.length; w += 2) new Long2(key[w], key[w + 1]).store(to, at + w);
    }
}
