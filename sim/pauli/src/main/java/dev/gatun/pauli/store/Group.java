package dev.gatun.pauli.store;

import dev.gatun.Atomics;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.WorkItem;

/**
 * The items of a group that share its work, and what they do together.
 *
 * <p>On a CPU a group is one vector. That suits reading a bucket from end to end, but joins are faster in scalar code, so there the
 * first item does them alone.
 *
 * @param size a constant to the compiler
 */
record Group(WorkItem item, int size) {
    private static final int WIDEST_VECTOR = 16;

    static Group whole(WorkItem item) {
        return new Group(item, item.groupSizeX());
    }

    /** Items that are {@link #isSpare} must return. */
    static Group scalar(WorkItem item) {
        return new Group(item, item.groupSizeX() <= WIDEST_VECTOR ? 1 : item.groupSizeX());
    }

    boolean isSpare() {
        return item.localX() >= size;
    }

    int number() {
        return item.groupX();
    }

    int first() {
        return size == 1 ? 0 : item.localX();
    }

    boolean leads() {
        return first() == 0;
    }

    void barrier() {
        if (size > 1) item.barrier();
    }

    /** Adds to a shared counter, and returns what it had. */
    int take(int[] counters, int which, int count) {
        if (size > 1) return Atomics.add(counters, which, count);
        counters[which] += count;
        return counters[which] - count;
    }

    /** Writes a shared element if it is zero, and says whether it was. */
    boolean claim(int[] table, int at, int value) {
        if (size > 1) return Atomics.compareAndSet(table, at, 0, value);
        if (table[at] != 0) return false;
        table[at] = value;
        return true;
    }

    /** Adds every item's value to an element that other groups add to. */
    void add(LongArray to, int at, long value) {
        long sum = size == 1 ? value : item.subgroup().sum(value);
        if (leadsSubgroup() && sum != 0) to.atomicAdd(at, sum);
    }

    /** Raises an element that other groups raise to the largest of the items' values. */
    void raise(LongArray to, int at, long value) {
        long most = size == 1 ? value : item.subgroup().max(value);
        if (leadsSubgroup() && most != 0) to.atomicMax(at, most);
    }

    /** Sets every item's bits in an element that only this group touches. */
    void set(IntArray to, int at, int bits) {
        int all = size == 1 ? bits : item.subgroup().or(bits);
        if (leadsSubgroup() && all != 0) {
            if (size == 1) to.set(at, to.get(at) | all);
            else to.atomicOr(at, all);
        }
    }

    /** The same for an element that other groups touch. */
    void set(LongArray to, int at, int bits) {
        int all = size == 1 ? bits : item.subgroup().or(bits);
        if (leadsSubgroup() && all != 0) to.atomicOr(at, all);
    }

    private boolean leadsSubgroup() {
        return size == 1 || item.subgroup().index() == 0;
    }
}
