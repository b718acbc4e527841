package dev.gatun.rtl.batch;

import dev.gatun.IntArray;

/** One instance's ints on the device. The same int of all instances are neighbours. Generated code calls it. */
public final class Cells {
    private final IntArray state;
    private final IntArray tables;
    private final int instances;
    private final int item;

    Cells(IntArray state, IntArray tables, int instances, int item) {
        this.state = state;
        this.tables = tables;
        this.instances = instances;
        this.item = item;
    }

    public int get(int word) {
        return state.get(word * instances + item);
    }

    public long getLong(int word) {
        return Operators.join(get(word), get(word + 1));
    }

    public void set(int word, int value) {
        state.set(word * instances + item, value);
    }

    public void set(int word, long value) {
        set(word, (int) value);
        set(word + 1, (int) (value >>> 32));
    }

    /** Writes the bits under a mask, if a condition is 1. */
    public void write(int word, int condition, int value, int mask) {
        if (condition != 0) set(word, mask == -1 ? value : (get(word) & ~mask) | (value & mask));
    }

    public void write(int word, int condition, long value, long mask) {
        write(word, condition, (int) value, (int) mask);
        write(word + 1, condition, (int) (value >>> 32), (int) (mask >>> 32));
    }

    /** From the constant tables, which all instances share. */
    public int lookUp(int word) {
        return tables.get(word);
    }

    public long lookUpLong(int word) {
        return Operators.join(lookUp(word), lookUp(word + 1));
    }
}
