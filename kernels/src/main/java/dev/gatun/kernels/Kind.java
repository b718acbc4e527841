package dev.gatun.kernels;

import dev.gatun.DeviceArray;
import dev.gatun.Subgroup;
import dev.gatun.WorkItem;

/**
 * One of the four types that kernels compute in. It lets an algorithm be written once, over boxes: the class of a captured kind
 * selects the code, and no box is left of it.
 */
interface Kind<T> {

    int bytes();

    boolean isFloating();

    Class<? extends DeviceArray<?>> arrayType();

    /** The nearest value, so the infinities give the least and the greatest. */
    T nearest(double value);

    /** Of a 32-bit type, only the low half counts. */
    long bits(T value);

    T ofBits(long bits);

    /** Bits whose unsigned order is that of {@link java.util.Arrays#sort}. All NaNs have the greatest. */
    long rank(T value);

    /** One select. A choice between two boxes would also keep track of which box it is. */
    T choose(boolean first, T a, T b);

    T add(T a, T b);

    T min(T a, T b);

    T max(T a, T b);

    /** Adds a multiple of each of some local cells to the sum at its place, with one rounding. */
    default void multiplyAdd(T factor, Cells<T> cells, Cells<T> sums) {
        throw new UnsupportedOperationException("Only floats and doubles have products");
    }

    Cells<T> local(int length);

    Cells<T> shared(WorkItem item, int length);

    T get(Object array, int index);

    void set(Object array, int index, T value);

    /** How many elements a GPU moves in one access. */
    default int run() {
        return 16 / bytes();
    }

    default T shuffle(Subgroup subgroup, T value, int from) {
        return ofBits(
                bytes() == Long.BYTES
                        ? subgroup.shuffle(bits(value), from)
                        : subgroup.shuffle((int) bits(value), from));
    }
}
