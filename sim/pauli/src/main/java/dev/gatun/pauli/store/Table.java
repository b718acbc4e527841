package dev.gatun.pauli.store;

import dev.gatun.WorkItem;
import dev.gatun.pauli.algebra.Keys;
import java.util.function.IntFunction;

/**
 * Finds up to {@link Buckets#MOST_CAPACITY} numbers by their keys, in shared memory. An element is the low bits of a key's hash above the
 * number plus one. Whole keys decide a match.
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Table(int[] elements) {
    private static final int BITS = 12;
    private static final int SIZE = 1 << BITS;

    static Table of(WorkItem item) {
        return new Table(item.sharedInts(SIZE));
    }

    void enter(Group group, long[] key, int number) {
        int hash = Keys.hash(key);
        int at = hash >>> (Integer.SIZE - BITS);
        while (!group.claim(elements, at, (hash << BITS) | (number + 1))) at = (at + 1) & (SIZE - 1);
    }

    /** Returns -1 if no number has this key. */
    int find(long[] key, IntFunction<long[]> keyOf) {
        int hash = Keys.hash(key);
        for (int at = hash >>> (Integer.SIZE - BITS); ; at = (at + 1) & (SIZE - 1)) {
            if (elements[at] == 0) return -1;
            int number = (elements[at] ^ (hash << BITS)) - 1;
            if ((number & -SIZE) == 0 && Keys.equal(key, keyOf.apply(number))) return number;
        }
    }
}
