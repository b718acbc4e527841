package dev.gatun.kernels;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.DoubleArray;
import dev.gatun.DoubleBinaryOp;
import dev.gatun.DoubleOp;
import dev.gatun.FloatArray;
import dev.gatun.FloatBinaryOp;
import dev.gatun.FloatOp;
import dev.gatun.IntArray;
import dev.gatun.IntBinaryOp;
import dev.gatun.IntOp;
import dev.gatun.LaunchTarget;
import dev.gatun.LongArray;
import dev.gatun.LongBinaryOp;
import dev.gatun.LongOp;
import java.util.Objects;

/**
 * Combines the elements of an array. See the {@linkplain dev.gatun.kernels package} for targets, arrays and exceptions.
 *
 * {@snippet :
 * float squares = Reductions.transformReduce(device, x, v -> v * v, 0f, Float::sum);
 * }
 *
 * <p>An operator must be associative, and need not commute. The elements are combined as one balanced binary tree over their indexes:
 * first 0 with 1 and 2 with 3, then those two results, and so on. So a floating result has the same bits on every device and in every
 * run. A sum of n floats or doubles is off by at most about log2(n) half-ulps of the sum of their magnitudes. Integers wrap around.
 */
public final class Reductions {
    private Reductions() {}

    /**
     * {@return the sum of the elements, or 0 if there are none}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int sum(Device device, IntArray values) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.INT, values)), Monoid.sum(Kinds.INT));
    }

    /**
     * {@return the sum of the elements, or 0 if there are none}
     *
     * @param device where to run
     * @param values the elements
     */
    public static int sum(Device device, int[] values) {
        return Loan.get(device, loan -> sum(device, loan.read(IntArray.class, values)));
    }

    /**
     * {@return the sum of the elements, or 0 if there are none}
     *
     * @param device where to run
     * @param values the elements
     */
    public static long sum(Device device, LongArray values) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.LONG, values)), Monoid.sum(Kinds.LONG));
    }

    /**
     * {@return the sum of the elements, or 0 if there are none}
     *
     * @param device where to run
     * @param values the elements
     */
    public static long sum(Device device, long[] values) {
        return Loan.get(device, loan -> sum(device, loan.read(LongArray.class, values)));
    }

    /**
     * {@return the sum of the elements, or 0 if there are none}
     *
     * @param device where to run
     * @param values the elements
     */
    public static float sum(Device device, FloatArray values) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.FLOAT, values)), Monoid.sum(Kinds.FLOAT));
    }

    /**
     * {@return the sum of the elements, or 0 if there are none}
     *
     * @param device where to run
     * @param values the elements
     */
    public static float sum(Device device, float[] values) {
        return Loan.get(device, loan -> sum(device, loan.read(FloatArray.class, values)));
    }

    /**
     * {@return the sum of the elements, or 0 if there are none}
     *
     * @param device where to run
     * @param values the elements
     */
    public static double sum(Device device, DoubleArray values) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.DOUBLE, values)), Monoid.sum(Kinds.DOUBLE));
    }

    /**
     * {@return the sum of the elements, or 0 if there are none}
     *
     * @param device where to run
     * @param values the elements
     */
    public static double sum(Device device, double[] values) {
        return Loan.get(device, loan -> sum(device, loan.read(DoubleArray.class, values)));
    }

    /**
     * Sums ints, longs, floats or doubles into an array.
     *
     * @param <D> the class of the arrays
     * @param target the device, or one of its streams
     * @param values the elements
     * @param result an array of one element, which gets the result
     */
    public static <D extends DeviceArray<?>> void sum(LaunchTarget target, D values, D result) {
        Reduction.into(target, Column.ofNumbers(values), Monoid::sum, result);
    }

    /**
     * {@return the elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static int reduce(Device device, IntArray values, int identity, IntBinaryOp operator) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.INT, values)), Monoid.of(identity, operator));
    }

    /**
     * {@return the elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static int reduce(Device device, int[] values, int identity, IntBinaryOp operator) {
        return Loan.get(device, loan -> reduce(device, loan.read(IntArray.class, values), identity, operator));
    }

    /**
     * Combines the elements into an array.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     * @param result an array of one element, which gets the result
     */
    public static void reduce(
            LaunchTarget target, IntArray values, int identity, IntBinaryOp operator, IntArray result) {
        new Reduction<>(
                        Input.of(new Column<>(Kinds.INT, values)),
                        Monoid.of(identity, operator),
                        new Column<>(Kinds.INT, result))
                .run(target);
    }

    /**
     * {@return the elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static long reduce(Device device, LongArray values, long identity, LongBinaryOp operator) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.LONG, values)), Monoid.of(identity, operator));
    }

    /**
     * {@return the elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static long reduce(Device device, long[] values, long identity, LongBinaryOp operator) {
        return Loan.get(device, loan -> reduce(device, loan.read(LongArray.class, values), identity, operator));
    }

    /**
     * Combines the elements into an array.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     * @param result an array of one element, which gets the result
     */
    public static void reduce(
            LaunchTarget target, LongArray values, long identity, LongBinaryOp operator, LongArray result) {
        new Reduction<>(
                        Input.of(new Column<>(Kinds.LONG, values)),
                        Monoid.of(identity, operator),
                        new Column<>(Kinds.LONG, result))
                .run(target);
    }

    /**
     * {@return the elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static float reduce(Device device, FloatArray values, float identity, FloatBinaryOp operator) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.FLOAT, values)), Monoid.of(identity, operator));
    }

    /**
     * {@return the elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static float reduce(Device device, float[] values, float identity, FloatBinaryOp operator) {
        return Loan.get(device, loan -> reduce(device, loan.read(FloatArray.class, values), identity, operator));
    }

    /**
     * Combines the elements into an array.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     * @param result an array of one element, which gets the result
     */
    public static void reduce(
            LaunchTarget target, FloatArray values, float identity, FloatBinaryOp operator, FloatArray result) {
        new Reduction<>(
                        Input.of(new Column<>(Kinds.FLOAT, values)),
                        Monoid.of(identity, operator),
                        new Column<>(Kinds.FLOAT, result))
                .run(target);
    }

    /**
     * {@return the elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static double reduce(Device device, DoubleArray values, double identity, DoubleBinaryOp operator) {
        return Reduction.of(device, Input.of(new Column<>(Kinds.DOUBLE, values)), Monoid.of(identity, operator));
    }

    /**
     * {@return the elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static double reduce(Device device, double[] values, double identity, DoubleBinaryOp operator) {
        return Loan.get(device, loan -> reduce(device, loan.read(DoubleArray.class, values), identity, operator));
    }

    /**
     * Combines the elements into an array.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     * @param result an array of one element, which gets the result
     */
    public static void reduce(
            LaunchTarget target, DoubleArray values, double identity, DoubleBinaryOp operator, DoubleArray result) {
        new Reduction<>(
                        Input.of(new Column<>(Kinds.DOUBLE, values)),
                        Monoid.of(identity, operator),
                        new Column<>(Kinds.DOUBLE, result))
                .run(target);
    }

    /**
     * {@return the transformed elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param transform what is applied to each element first
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static int transformReduce(
            Device device, IntArray values, IntOp transform, int identity, IntBinaryOp operator) {
        return Reduction.of(device, through(values, transform), Monoid.of(identity, operator));
    }

    /**
     * {@return the transformed elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param transform what is applied to each element first
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static int transformReduce(
            Device device, int[] values, IntOp transform, int identity, IntBinaryOp operator) {
        return Loan.get(
                device,
                loan -> transformReduce(device, loan.read(IntArray.class, values), transform, identity, operator));
    }

    /**
     * Combines the transformed elements into an array.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param transform what is applied to each element first
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     * @param result an array of one element, which gets the result
     */
    public static void transformReduce(
            LaunchTarget target,
            IntArray values,
            IntOp transform,
            int identity,
            IntBinaryOp operator,
            IntArray result) {
        new Reduction<>(through(values, transform), Monoid.of(identity, operator), new Column<>(Kinds.INT, result))
                .run(target);
    }

    /**
     * {@return the transformed elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param transform what is applied to each element first
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static long transformReduce(
            Device device, LongArray values, LongOp transform, long identity, LongBinaryOp operator) {
        return Reduction.of(device, through(values, transform), Monoid.of(identity, operator));
    }

    /**
     * {@return the transformed elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param transform what is applied to each element first
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static long transformReduce(
            Device device, long[] values, LongOp transform, long identity, LongBinaryOp operator) {
        return Loan.get(
                device,
                loan -> transformReduce(device, loan.read(LongArray.class, values), transform, identity, operator));
    }

    /**
     * Combines the transformed elements into an array.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param transform what is applied to each element first
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     * @param result an array of one element, which gets the result
     */
    public static void transformReduce(
            LaunchTarget target,
            LongArray values,
            LongOp transform,
            long identity,
            LongBinaryOp operator,
            LongArray result) {
        new Reduction<>(through(values, transform), Monoid.of(identity, operator), new Column<>(Kinds.LONG, result))
                .run(target);
    }

    /**
     * {@return the transformed elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param transform what is applied to each element first
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static float transformReduce(
            Device device, FloatArray values, FloatOp transform, float identity, FloatBinaryOp operator) {
        return Reduction.of(device, through(values, transform), Monoid.of(identity, operator));
    }

    /**
     * {@return the transformed elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param transform what is applied to each element first
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static float transformReduce(
            Device device, float[] values, FloatOp transform, float identity, FloatBinaryOp operator) {
        return Loan.get(
                device,
                loan -> transformReduce(device, loan.read(FloatArray.class, values), transform, identity, operator));
    }

    /**
     * Combines the transformed elements into an array.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param transform what is applied to each element first
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     * @param result an array of one element, which gets the result
     */
    public static void transformReduce(
            LaunchTarget target,
            FloatArray values,
            FloatOp transform,
            float identity,
            FloatBinaryOp operator,
            FloatArray result) {
        new Reduction<>(through(values, transform), Monoid.of(identity, operator), new Column<>(Kinds.FLOAT, result))
                .run(target);
    }

    /**
     * {@return the transformed elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param transform what is applied to each element first
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static double transformReduce(
            Device device, DoubleArray values, DoubleOp transform, double identity, DoubleBinaryOp operator) {
        return Reduction.of(device, through(values, transform), Monoid.of(identity, operator));
    }

    /**
     * {@return the transformed elements combined, or the identity if there are none}
     *
     * @param device where to run
     * @param values the elements
     * @param transform what is applied to each element first
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static double transformReduce(
            Device device, double[] values, DoubleOp transform, double identity, DoubleBinaryOp operator) {
        return Loan.get(
                device,
                loan -> transformReduce(device, loan.read(DoubleArray.class, values), transform, identity, operator));
    }

    /**
     * Combines the transformed elements into an array.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param transform what is applied to each element first
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     * @param result an array of one element, which gets the result
     */
    public static void transformReduce(
            LaunchTarget target,
            DoubleArray values,
            DoubleOp transform,
            double identity,
            DoubleBinaryOp operator,
            DoubleArray result) {
        new Reduction<>(through(values, transform), Monoid.of(identity, operator), new Column<>(Kinds.DOUBLE, result))
                .run(target);
    }

    private static Input<Integer, Integer> through(IntArray values, IntOp transform) {
        Objects.requireNonNull(transform, "transform");
        return new Input<>(new Column<>(Kinds.INT, values), (value, _) -> transform.apply(value), true);
    }

    private static Input<Long, Long> through(LongArray values, LongOp transform) {
        Objects.requireNonNull(transform, "transform");
        return new Input<>(new Column<>(Kinds.LONG, values), (value, _) -> transform.apply(value), true);
    }

    private static Input<Float, Float> through(FloatArray values, FloatOp transform) {
        Objects.requireNonNull(transform, "transform");
        return new Input<>(new Column<>(Kinds.FLOAT, values), (value, _) -> transform.apply(value), true);
    }

    private static Input<Double, Double> through(DoubleArray values, DoubleOp transform) {
        Objects.requireNonNull(transform, "transform");
        return new Input<>(new Column<>(Kinds.DOUBLE, values), (value, _) -> transform.apply(value), true);
    }
}
