package dev.gatun.rtl.batch;

import dev.gatun.rtl.run.Element;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** What each instance of a batch gets. */
public interface Workload {
    /** A table for one instance or for all, as ints. */
    interface Table {
        /** At least 1. Later cycles have the last row. */
        int rows();

        /** Writes a row's ints, of which the first goes to {@code at} and the others {@code stride} apart. */
        void put(int row, int[] ints, int at, int stride);
    }

    long[] periods();

    long seed(int instance);

    /** The most that an instance runs. */
    long cycles(int instance);

    /** The ints in a row of the common table, or of the instances' own. */
    int columns(boolean own);

    Table common();

    Table own(int instance);

    /** The memories that instances have their own contents for. */
    List<Element> loaded();

    /** Hands over an instance's words for one of those, each as its limbs and its index. */
    void load(int instance, Element memory, ObjIntConsumer<long[]> words);
}
