package dev.gatun.kernels;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.LongArray;
import java.util.Objects;

/**
 * Stable radix sorts, in place and in the order of {@link java.util.Arrays#sort}. See the {@linkplain dev.gatun.kernels package} for
 * targets, arrays and exceptions.
 *
 * <p>So -0.0 comes before 0.0, and all NaNs come last, with their bits and their order kept. There may be up to {@link Integer#MAX_VALUE}
 * keys. A sort takes temporary memory of about its arrays' size.
 */
public final class Sorts {
    private Sorts() {}

    /**
     * Sorts an array.
     *
     * @param target the device, or one of its streams
     * @param keys the elements
     */
    public static void sort(LaunchTarget target, IntArray keys) {
        Sort.run(target, keys, null);
    }

    /**
     * Sorts an array.
     *
     * @param device where to run
     * @param keys the elements
     */
    public static void sort(Device device, int[] keys) {
        Loan.run(device, loan -> sort(device, loan.scattered(IntArray.class, keys)));
    }

    /**
     * Sorts an array.
     *
     * @param target the device, or one of its streams
     * @param keys the elements
     */
    public static void sort(LaunchTarget target, LongArray keys) {
        Sort.run(target, keys, null);
    }

    /**
     * Sorts an array.
     *
     * @param device where to run
     * @param keys the elements
     */
    public static void sort(Device device, long[] keys) {
        Loan.run(device, loan -> sort(device, loan.scattered(LongArray.class, keys)));
    }

    /**
     * Sorts an array.
     *
     * @param target the device, or one of its streams
     * @param keys the elements
     */
    public static void sort(LaunchTarget target, FloatArray keys) {
        Sort.run(target, keys, null);
    }

    /**
     * Sorts an array.
     *
     * @param device where to run
     * @param keys the elements
     */
    public static void sort(Device device, float[] keys) {
        Loan.run(device, loan -> sort(device, loan.scattered(FloatArray.class, keys)));
    }

    /**
     * Sorts an array.
     *
     * @param target the device, or one of its streams
     * @param keys the elements
     */
    public static void sort(LaunchTarget target, DoubleArray keys) {
        Sort.run(target, keys, null);
    }

    /**
     * Sorts an array.
     *
     * @param device where to run
     * @param keys the elements
     */
    public static void sort(Device device, double[] keys) {
        Loan.run(device, loan -> sort(device, loan.scattered(DoubleArray.class, keys)));
    }

    /**
     * Sorts keys, and moves a value with each. Each array holds ints, longs, floats or doubles.
     *
     * @param target the device, or one of its streams
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(LaunchTarget target, DeviceArray<?> keys, DeviceArray<?> values) {
        Sort.run(target, keys, Objects.requireNonNull(values, "values"));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, int[] keys, int[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(IntArray.class, keys), loan.scattered(IntArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, int[] keys, long[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(IntArray.class, keys), loan.scattered(LongArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, int[] keys, float[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(IntArray.class, keys), loan.scattered(FloatArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, int[] keys, double[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(IntArray.class, keys), loan.scattered(DoubleArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, long[] keys, int[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(LongArray.class, keys), loan.scattered(IntArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, long[] keys, long[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(LongArray.class, keys), loan.scattered(LongArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, long[] keys, float[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(LongArray.class, keys), loan.scattered(FloatArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, long[] keys, double[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(LongArray.class, keys), loan.scattered(DoubleArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, float[] keys, int[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(FloatArray.class, keys), loan.scattered(IntArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, float[] keys, long[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(FloatArray.class, keys), loan.scattered(LongArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, float[] keys, float[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(FloatArray.class, keys), loan.scattered(FloatArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, float[] keys, double[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(FloatArray.class, keys), loan.scattered(DoubleArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, double[] keys, int[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(DoubleArray.class, keys), loan.scattered(IntArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, double[] keys, long[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(DoubleArray.class, keys), loan.scattered(LongArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, double[] keys, float[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(DoubleArray.class, keys), loan.scattered(FloatArray.class, values)));
    }

    /**
     * Sorts keys, and moves a value with each.
     *
     * @param device where to run
     * @param keys what to sort by
     * @param values one for each key
     */
    public static void sortPairs(Device device, double[] keys, double[] values) {
        Loan.run(
                device,
                loan -> sortPairs(
                        device, loan.scattered(DoubleArray.class, keys), loan.scattered(DoubleArray.class, values)));
    }
}
