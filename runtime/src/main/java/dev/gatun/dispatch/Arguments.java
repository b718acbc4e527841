package dev.gatun.dispatch;

import java.util.Arrays;

/**
 * The size and the values of one call of an {@link Operation}. A caller may give each array as a Java array or as an array of
 * any device. An implementation gets arrays of its own device, and the reference gets Java arrays.
 */
public final class Arguments {
    private final long[] extents;
    private final long sizeClass;
    private final Object[] values;

    private Arguments(long[] extents, Object[] values) {
        this.extents = extents;
        this.sizeClass = SizeClass.pack(extents);
        this.values = values;
    }

    /**
     * {@return the arguments of a call with one extent}
     *
     * @param extent its size, such as the number of elements
     * @param values a value for each of the operation's parameters
     * @throws IllegalArgumentException if the extent is negative
     */
    public static Arguments of(long extent, Object... values) {
        return new Arguments(new long[] {extent}, copy(values));
    }

    /**
     * {@return the arguments of a call with any number of extents}
     *
     * @param extents its size, such as the width and the height
     * @param values a value for each of the operation's parameters
     * @throws IllegalArgumentException if an extent is negative, or there are not from one to eight
     */
    public static Arguments of(long[] extents, Object... values) {
        return new Arguments(extents.clone(), copy(values));
    }

    private static Object[] copy(Object[] values) {
        Object[] copy = Arrays.copyOf(values, values.length, Object[].class);
        for (int k = 0; k < copy.length; k++) {
            if (copy[k] == null) {
                throw new NullPointerException("Argument " + k + " is null");
            }
        }
        return copy;
    }

    /**
     * {@return one of the extents}
     *
     * @param k which, from 0
     * @throws IndexOutOfBoundsException if there is no such extent
     */
    public long extent(int k) {
        return extents[k];
    }

    /**
     * {@return one of the values}
     *
     * @param <T> its class
     * @param k which, from 0
     * @param type that class, such as {@code FloatArray.class}, {@code float[].class} or {@code Float.class}
     * @throws IllegalArgumentException if the value has another class
     * @throws IndexOutOfBoundsException if there is no such value
     */
    public <T> T get(int k, Class<T> type) {
        if (!type.isInstance(values[k])) {
            throw new IllegalArgumentException("Argument " + k + " is a "
                    + values[k].getClass().getSimpleName() + ", not a " + type.getSimpleName());
        }
        return type.cast(values[k]);
    }

    int rank() {
        return extents.length;
    }

    long sizeClass() {
        return sizeClass;
    }

    /** The product of the extents. */
    double work() {
        return work(extents);
    }

    static double work(long[] extents) {
        double work = 1;
        for (long extent : extents) {
            work *= (double) extent;
        }
        return work;
    }

    int count() {
        return values.length;
    }

    Object value(int k) {
        return values[k];
    }

    Arguments with(Object[] others) {
        return new Arguments(extents, others);
    }
}
