package dev.gatun.kernels;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.LongArray;

/**
 * Finds the least or the greatest element of an array, or its index. See the {@linkplain dev.gatun.kernels package} for targets, arrays
 * and exceptions.
 *
 * <p>Floating elements compare as in {@link Math#min} and {@link Math#max}: -0.0 is less than 0.0, and if there is a NaN, both extremes
 * are the first NaN. An empty array is an {@link IllegalArgumentException}.
 */
public final class Extremes {
    private Extremes() {}

    /**
     * {@return the least element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int min(Device device, IntArray values) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.INT, notEmpty(values))), Monoid.min(Kinds.INT));
    }

    /**
     * {@return the least element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int min(Device device, int[] values) {
        return Loan.get(device, loan -> min(device, loan.read(IntArray.class, values)));
    }

    /**
     * {@return the least element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static long min(Device device, LongArray values) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.LONG, notEmpty(values))), Monoid.min(Kinds.LONG));
    }

    /**
     * {@return the least element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static long min(Device device, long[] values) {
        return Loan.get(device, loan -> min(device, loan.read(LongArray.class, values)));
    }

    /**
     * {@return the least element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static float min(Device device, FloatArray values) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.FLOAT, notEmpty(values))), Monoid.min(Kinds.FLOAT));
    }

    /**
     * {@return the least element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static float min(Device device, float[] values) {
        return Loan.get(device, loan -> min(device, loan.read(FloatArray.class, values)));
    }

    /**
     * {@return the least element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static double min(Device device, DoubleArray values) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.DOUBLE, notEmpty(values))), Monoid.min(Kinds.DOUBLE));
    }

    /**
     * {@return the least element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static double min(Device device, double[] values) {
        return Loan.get(device, loan -> min(device, loan.read(DoubleArray.class, values)));
    }

    /**
     * Puts the least of some ints, longs, floats or doubles into an array.
     *
     * @param <D> the class of the arrays
     * @param target the device, or one of its streams
     * @param values the elements
     * @param result an array of one element, which gets the result
     */
    public static <D extends DeviceArray<?>> void min(LaunchTarget target, D values, D result) {
        Reduction.into(target, Column.ofNumbers(notEmpty(values)), Monoid::min, result);
    }

    /**
     * {@return the first index of the least of some ints, longs, floats or doubles}
     *
     * @param device where to run
     * @param values the elements
     */
    public static long argMin(Device device, DeviceArray<?> values) {
        return indexOf(device, values, Monoid::min);
    }

    /**
     * {@return the first index of the least element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int argMin(Device device, int[] values) {
        return Loan.get(device, loan -> (int) argMin(device, loan.read(IntArray.class, values)));
    }

    /**
     * {@return the first index of the least element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int argMin(Device device, long[] values) {
        return Loan.get(device, loan -> (int) argMin(device, loan.read(LongArray.class, values)));
    }

    /**
     * {@return the first index of the least element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int argMin(Device device, float[] values) {
        return Loan.get(device, loan -> (int) argMin(device, loan.read(FloatArray.class, values)));
    }

    /**
     * {@return the first index of the least element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int argMin(Device device, double[] values) {
        return Loan.get(device, loan -> (int) argMin(device, loan.read(DoubleArray.class, values)));
    }

    /**
     * Puts the first index of the least of some ints, longs, floats or doubles into an array.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param result an array of one element, which gets the result
     */
    public static void argMin(LaunchTarget target, DeviceArray<?> values, LongArray result) {
        find(target, Column.ofNumbers(notEmpty(values)), Monoid::min, result);
    }

    /**
     * {@return the greatest element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int max(Device device, IntArray values) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.INT, notEmpty(values))), Monoid.max(Kinds.INT));
    }

    /**
     * {@return the greatest element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int max(Device device, int[] values) {
        return Loan.get(device, loan -> max(device, loan.read(IntArray.class, values)));
    }

    /**
     * {@return the greatest element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static long max(Device device, LongArray values) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.LONG, notEmpty(values))), Monoid.max(Kinds.LONG));
    }

    /**
     * {@return the greatest element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static long max(Device device, long[] values) {
        return Loan.get(device, loan -> max(device, loan.read(LongArray.class, values)));
    }

    /**
     * {@return the greatest element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static float max(Device device, FloatArray values) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.FLOAT, notEmpty(values))), Monoid.max(Kinds.FLOAT));
    }

    /**
     * {@return the greatest element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static float max(Device device, float[] values) {
        return Loan.get(device, loan -> max(device, loan.read(FloatArray.class, values)));
    }

    /**
     * {@return the greatest element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static double max(Device device, DoubleArray values) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.DOUBLE, notEmpty(values))), Monoid.max(Kinds.DOUBLE));
    }

    /**
     * {@return the greatest element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static double max(Device device, double[] values) {
        return Loan.get(device, loan -> max(device, loan.read(DoubleArray.class, values)));
    }

    /**
     * Puts the greatest of some ints, longs, floats or doubles into an array.
     *
     * @param <D> the class of the arrays
     * @param target the device, or one of its streams
     * @param values the elements
     * @param result an array of one element, which gets the result
     */
    public static <D extends DeviceArray<?>> void max(LaunchTarget target, D values, D result) {
        Reduction.into(target, Column.ofNumbers(notEmpty(values)), Monoid::max, result);
    }

    /**
     * {@return the first index of the greatest of some ints, longs, floats or doubles}
     *
     * @param device where to run
     * @param values the elements
     */
    public static long argMax(Device device, DeviceArray<?> values) {
        return indexOf(device, values, Monoid::max);
    }

    /**
     * {@return the first index of the greatest element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int argMax(Device device, int[] values) {
        return Loan.get(device, loan -> (int) argMax(device, loan.read(IntArray.class, values)));
    }

    /**
     * {@return the first index of the greatest element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int argMax(Device device, long[] values) {
        return Loan.get(device, loan -> (int) argMax(device, loan.read(LongArray.class, values)));
    }

    /**
     * {@return the first index of the greatest element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int argMax(Device device, float[] values) {
        return Loan.get(device, loan -> (int) argMax(device, loan.read(FloatArray.class, values)));
    }

    /**
     * {@return the first index of the greatest element}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int argMax(Device device, double[] values) {
        return Loan.get(device, loan -> (int) argMax(device, loan.read(DoubleArray.class, values)));
    }

    /**
     * Puts the first index of the greatest of some ints, longs, floats or doubles into an array.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param result an array of one element, which gets the result
     */
    public static void argMax(LaunchTarget target, DeviceArray<?> values, LongArray result) {
        find(target, Column.ofNumbers(notEmpty(values)), Monoid::max, result);
    }

    private static long indexOf(Device device, DeviceArray<?> values, Monoid.Family extreme) {
        try (LongArray index = device.longs(1)) {
            find(device, Column.ofNumbers(notEmpty(values)), extreme, index);
            return index.toArray()[0];
        }
    }

    /** One pass finds the value, and a second the least index that has it. */
    private static <T> void find(LaunchTarget target, Column<T> values, Monoid.Family extreme, LongArray result) {
        Kind<T> kind = values.kind();
        try (Column<T> found = Column.scratch(target, kind, 1)) {
            Reduction.into(target, values, extreme, found.array());
            Input<T, Long> indexes = new Input<>(
                    values,
                    (value, index) -> kind.rank(value) == kind.rank(found.get(0)) ? index : Long.MAX_VALUE,
                    false);
            new Reduction<>(indexes, Monoid.min(Kinds.LONG), new Column<>(Kinds.LONG, result)).run(target);
        }
    }

    private static DeviceArray<?> notEmpty(DeviceArray<?> values) {
        Require.that(values.length() > 0, () -> values + " has no least or greatest element");
        return values;
    }
}
