package dev.gatun.kernels;

import dev.gatun.Device;
import dev.gatun.DoubleArray;
import dev.gatun.DoubleCondition;
import dev.gatun.FloatArray;
import dev.gatun.FloatCondition;
import dev.gatun.IntArray;
import dev.gatun.IntCondition;
import dev.gatun.LaunchTarget;
import dev.gatun.LongArray;
import dev.gatun.LongCondition;
import java.util.Objects;

/**
 * Keeps the elements that pass a condition, in their order. See the {@linkplain dev.gatun.kernels package} for targets, arrays and
 * exceptions.
 */
public final class Selections {
    private Selections() {}

    /**
     * Copies the elements that pass a condition, and returns their number.
     *
     * @param device where to run
     * @param values the elements
     * @param condition what an element must pass
     * @param kept gets those elements from its start, and keeps the rest of its own; it is at least as long as the values, and does not overlap them
     * @return how many passed
     */
    public static long select(Device device, IntArray values, IntCondition condition, IntArray kept) {
        return Selection.count(device, new Column<>(Kinds.INT, values), ofInts(condition), kept);
    }

    /**
     * Copies the elements that pass a condition.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param condition what an element must pass
     * @param kept gets those elements from its start, and keeps the rest of its own; it is at least as long as the values, and does not overlap them
     * @param count an array of one element, which gets their number
     */
    public static void select(
            LaunchTarget target, IntArray values, IntCondition condition, IntArray kept, LongArray count) {
        Selection.run(target, new Column<>(Kinds.INT, values), ofInts(condition), kept, count);
    }

    /**
     * {@return a new array of the elements that pass a condition}
     *
     * @param device where to run
     * @param values the elements
     * @param condition what an element must pass
     */
    public static int[] select(Device device, int[] values, IntCondition condition) {
        try (IntArray kept = device.scratch(IntArray.class, values.length)) {
            long count = Loan.get(device, loan -> select(device, loan.read(IntArray.class, values), condition, kept));
            return kept.slice(0, count).toArray();
        }
    }

    /**
     * Copies the elements that pass a condition, and returns their number.
     *
     * @param device where to run
     * @param values the elements
     * @param condition what an element must pass
     * @param kept gets those elements from its start, and keeps the rest of its own; it is at least as long as the values, and does not overlap them
     * @return how many passed
     */
    public static long select(Device device, LongArray values, LongCondition condition, LongArray kept) {
        return Selection.count(device, new Column<>(Kinds.LONG, values), ofLongs(condition), kept);
    }

    /**
     * Copies the elements that pass a condition.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param condition what an element must pass
     * @param kept gets those elements from its start, and keeps the rest of its own; it is at least as long as the values, and does not overlap them
     * @param count an array of one element, which gets their number
     */
    public static void select(
            LaunchTarget target, LongArray values, LongCondition condition, LongArray kept, LongArray count) {
        Selection.run(target, new Column<>(Kinds.LONG, values), ofLongs(condition), kept, count);
    }

    /**
     * {@return a new array of the elements that pass a condition}
     *
     * @param device where to run
     * @param values the elements
     * @param condition what an element must pass
     */
    public static long[] select(Device device, long[] values, LongCondition condition) {
        try (LongArray kept = device.scratch(LongArray.class, values.length)) {
            long count = Loan.get(device, loan -> select(device, loan.read(LongArray.class, values), condition, kept));
            return kept.slice(0, count).toArray();
        }
    }

    /**
     * Copies the elements that pass a condition, and returns their number.
     *
     * @param device where to run
     * @param values the elements
     * @param condition what an element must pass
     * @param kept gets those elements from its start, and keeps the rest of its own; it is at least as long as the values, and does not overlap them
     * @return how many passed
     */
    public static long select(Device device, FloatArray values, FloatCondition condition, FloatArray kept) {
        return Selection.count(device, new Column<>(Kinds.FLOAT, values), ofFloats(condition), kept);
    }

    /**
     * Copies the elements that pass a condition.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param condition what an element must pass
     * @param kept gets those elements from its start, and keeps the rest of its own; it is at least as long as the values, and does not overlap them
     * @param count an array of one element, which gets their number
     */
    public static void select(
            LaunchTarget target, FloatArray values, FloatCondition condition, FloatArray kept, LongArray count) {
        Selection.run(target, new Column<>(Kinds.FLOAT, values), ofFloats(condition), kept, count);
    }

    /**
     * {@return a new array of the elements that pass a condition}
     *
     * @param device where to run
     * @param values the elements
     * @param condition what an element must pass
     */
    public static float[] select(Device device, float[] values, FloatCondition condition) {
        try (FloatArray kept = device.scratch(FloatArray.class, values.length)) {
            long count = Loan.get(device, loan -> select(device, loan.read(FloatArray.class, values), condition, kept));
            return kept.slice(0, count).toArray();
        }
    }

    /**
     * Copies the elements that pass a condition, and returns their number.
     *
     * @param device where to run
     * @param values the elements
     * @param condition what an element must pass
     * @param kept gets those elements from its start, and keeps the rest of its own; it is at least as long as the values, and does not overlap them
     * @return how many passed
     */
    public static long select(Device device, DoubleArray values, DoubleCondition condition, DoubleArray kept) {
        return Selection.count(device, new Column<>(Kinds.DOUBLE, values), ofDoubles(condition), kept);
    }

    /**
     * Copies the elements that pass a condition.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param condition what an element must pass
     * @param kept gets those elements from its start, and keeps the rest of its own; it is at least as long as the values, and does not overlap them
     * @param count an array of one element, which gets their number
     */
    public static void select(
            LaunchTarget target, DoubleArray values, DoubleCondition condition, DoubleArray kept, LongArray count) {
        Selection.run(target, new Column<>(Kinds.DOUBLE, values), ofDoubles(condition), kept, count);
    }

    /**
     * {@return a new array of the elements that pass a condition}
     *
     * @param device where to run
     * @param values the elements
     * @param condition what an element must pass
     */
    public static double[] select(Device device, double[] values, DoubleCondition condition) {
        try (DoubleArray kept = device.scratch(DoubleArray.class, values.length)) {
            long count =
                    Loan.get(device, loan -> select(device, loan.read(DoubleArray.class, values), condition, kept));
            return kept.slice(0, count).toArray();
        }
    }

    private static Selection.Test<Integer> ofInts(IntCondition condition) {
        Objects.requireNonNull(condition, "condition");
        return value -> condition.test(value);
    }

    private static Selection.Test<Long> ofLongs(LongCondition condition) {
        Objects.requireNonNull(condition, "condition");
        return value -> condition.test(value);
    }

    private static Selection.Test<Float> ofFloats(FloatCondition condition) {
        Objects.requireNonNull(condition, "condition");
        return value -> condition.test(value);
    }

    private static Selection.Test<Double> ofDoubles(DoubleCondition condition) {
        Objects.requireNonNull(condition, "condition");
        return value -> condition.test(value);
    }
}
