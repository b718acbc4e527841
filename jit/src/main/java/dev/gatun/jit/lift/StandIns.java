package dev.gatun.jit.lift;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** Java that is lifted in place of JDK methods whose own code reaches private state. Each gives the same results. */
final class StandIns {
    private StandIns() {}

    /**
     * Scales in up to three steps. Going down, each early step leaves the number at least 2^53 times its final size, so
     * if such a step rounds, the result is zero anyway.
     */
    static double scalb(double x, int scale) {
        for (int step = 0; step < 2; step++) {
            int part = scale > 1023 ? 1023 : scale < -1022 ? -969 : 0;
            x *= powerOfTwo(part);
            scale -= part;
        }
        return x * powerOfTwo(Math.max(-1022, Math.min(scale, 1023)));
    }

    private static double powerOfTwo(int exponent) {
        return Double.longBitsToDouble((exponent + 1023L) << 52);
    }

    /** Unlike the JDK's it does not start with {@code ==}, which a kernel cannot decide for every object. */
    static boolean equals(@Nullable Object first, @Nullable Object second) {
        return first == null ? second == null : first.equals(second);
    }

    /** The arrays have like elements, whose type messages give the name of. */
    static void arraycopy(Object source, int from, Object target, int to, int count, String name) {
        checkStart("source", from, name, Array.getLength(source));
        checkStart("destination", to, name, Array.getLength(target));
        if (count < 0) throw new ArrayIndexOutOfBoundsException("arraycopy: length " + count + " is negative");
        checkEnd("last source", (long) from + count, name, Array.getLength(source));
        checkEnd("last destination", (long) to + count, name, Array.getLength(target));
        // The arrays may be one, so an element is read before its place is written.
        for (int k = 0; k < count; k++) {
            int at = from < to ? count - 1 - k : k;
            move(source, from + at, target, to + at);
        }
    }

    private static void checkStart(String side, int index, String name, int length) {
        if (index < 0) throw outside(side, index, name, length);
    }

    private static void checkEnd(String side, long index, String name, int length) {
        if (index > length) throw outside(side, index, name, length);
    }

    private static RuntimeException outside(String side, long index, String name, int length) {
        return new ArrayIndexOutOfBoundsException(
                "arraycopy: " + side + " index " + index + " out of bounds for " + name + "[" + length + "]");
    }

    /** {@link Copies} lifts this as a load and a store. */
    private static void move(Object source, int from, Object target, int to) {
        Array.set(target, to, Array.get(source, from));
    }

    static int checkIndex(int index, int length) {
        return (int) checkIndex((long) index, (long) length);
    }

    static long checkIndex(long index, long length) {
        if (index < 0 || index >= length) {
            throw new IndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
        }
        return index;
    }

    static int checkFromToIndex(int from, int to, int length) {
        return (int) checkFromToIndex((long) from, (long) to, (long) length);
    }

    static long checkFromToIndex(long from, long to, long length) {
        if (from < 0 || to < from || length < to) {
            throw new IndexOutOfBoundsException("Range [" + from + ", " + to + ") out of bounds for length " + length);
        }
        return from;
    }

    static int checkFromIndexSize(int from, int size, int length) {
        return (int) checkFromIndexSize((long) from, (long) size, (long) length);
    }

    static long checkFromIndexSize(long from, long size, long length) {
        if (from < 0 || size < 0 || length < 0 || length - from < size) {
            throw new IndexOutOfBoundsException(
                    "Range [" + from + ", " + from + " + " + size + ") out of bounds for length " + length);
        }
        return from;
    }
}
