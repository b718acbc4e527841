package dev.gatun.kernels;

import dev.gatun.Device;
import dev.gatun.DoubleArray;
import dev.gatun.DoubleBinaryOp;
import dev.gatun.FloatArray;
import dev.gatun.FloatBinaryOp;
import dev.gatun.IntArray;
import dev.gatun.IntBinaryOp;
import dev.gatun.LaunchTarget;
import dev.gatun.LongArray;
import dev.gatun.LongBinaryOp;

/**
 * Prefix sums and other scans, in place. See the {@linkplain dev.gatun.kernels package} for targets, arrays and exceptions.
 *
 * <p>An operator must be associative, and need not commute. An exclusive scan starts with the identity. Integers wrap around. A floating
 * scan repeats bit for bit on one device, and each of its sums is off by at most min(n, 8,192 + n / 4,096) half-ulps of the sum of the magnitudes of its n
 * terms, which a plain loop does not better.
 */
public final class Scans {
    private Scans() {}

    /**
     * Replaces each element by the sum of those up to it.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     */
    public static void inclusiveSum(LaunchTarget target, IntArray values) {
        Scan.sum(new Column<>(Kinds.INT, values), true).run(target);
    }

    /**
     * Replaces each element by the sum of those up to it.
     *
     * @param device where to run
     * @param values the elements
     */
    public static void inclusiveSum(Device device, int[] values) {
        Loan.run(device, loan -> inclusiveSum(device, loan.updated(IntArray.class, values)));
    }

    /**
     * Replaces each element by the sum of those up to it.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     */
    public static void inclusiveSum(LaunchTarget target, LongArray values) {
        Scan.sum(new Column<>(Kinds.LONG, values), true).run(target);
    }

    /**
     * Replaces each element by the sum of those up to it.
     *
     * @param device where to run
     * @param values the elements
     */
    public static void inclusiveSum(Device device, long[] values) {
        Loan.run(device, loan -> inclusiveSum(device, loan.updated(LongArray.class, values)));
    }

    /**
     * Replaces each element by the sum of those up to it.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     */
    public static void inclusiveSum(LaunchTarget target, FloatArray values) {
        Scan.sum(new Column<>(Kinds.FLOAT, values), true).run(target);
    }

    /**
     * Replaces each element by the sum of those up to it.
     *
     * @param device where to run
     * @param values the elements
     */
    public static void inclusiveSum(Device device, float[] values) {
        Loan.run(device, loan -> inclusiveSum(device, loan.updated(FloatArray.class, values)));
    }

    /**
     * Replaces each element by the sum of those up to it.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     */
    public static void inclusiveSum(LaunchTarget target, DoubleArray values) {
        Scan.sum(new Column<>(Kinds.DOUBLE, values), true).run(target);
    }

    /**
     * Replaces each element by the sum of those up to it.
     *
     * @param device where to run
     * @param values the elements
     */
    public static void inclusiveSum(Device device, double[] values) {
        Loan.run(device, loan -> inclusiveSum(device, loan.updated(DoubleArray.class, values)));
    }

    /**
     * Replaces each element by those up to it, combined.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void inclusive(LaunchTarget target, IntArray values, int identity, IntBinaryOp operator) {
        Scan.inclusive(new Column<>(Kinds.INT, values), Monoid.of(identity, operator))
                .run(target);
    }

    /**
     * Replaces each element by those up to it, combined.
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void inclusive(Device device, int[] values, int identity, IntBinaryOp operator) {
        Loan.run(device, loan -> inclusive(device, loan.updated(IntArray.class, values), identity, operator));
    }

    /**
     * Replaces each element by those up to it, combined.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void inclusive(LaunchTarget target, LongArray values, long identity, LongBinaryOp operator) {
        Scan.inclusive(new Column<>(Kinds.LONG, values), Monoid.of(identity, operator))
                .run(target);
    }

    /**
     * Replaces each element by those up to it, combined.
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void inclusive(Device device, long[] values, long identity, LongBinaryOp operator) {
        Loan.run(device, loan -> inclusive(device, loan.updated(LongArray.class, values), identity, operator));
    }

    /**
     * Replaces each element by those up to it, combined.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void inclusive(LaunchTarget target, FloatArray values, float identity, FloatBinaryOp operator) {
        Scan.inclusive(new Column<>(Kinds.FLOAT, values), Monoid.of(identity, operator))
                .run(target);
    }

    /**
     * Replaces each element by those up to it, combined.
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void inclusive(Device device, float[] values, float identity, FloatBinaryOp operator) {
        Loan.run(device, loan -> inclusive(device, loan.updated(FloatArray.class, values), identity, operator));
    }

    /**
     * Replaces each element by those up to it, combined.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void inclusive(LaunchTarget target, DoubleArray values, double identity, DoubleBinaryOp operator) {
        Scan.inclusive(new Column<>(Kinds.DOUBLE, values), Monoid.of(identity, operator))
                .run(target);
    }

    /**
     * Replaces each element by those up to it, combined.
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void inclusive(Device device, double[] values, double identity, DoubleBinaryOp operator) {
        Loan.run(device, loan -> inclusive(device, loan.updated(DoubleArray.class, values), identity, operator));
    }

    /**
     * Replaces each element by the sum of those before it.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     */
    public static void exclusiveSum(LaunchTarget target, IntArray values) {
        Scan.sum(new Column<>(Kinds.INT, values), false).run(target);
    }

    /**
     * Replaces each element by the sum of those before it.
     *
     * @param device where to run
     * @param values the elements
     */
    public static void exclusiveSum(Device device, int[] values) {
        Loan.run(device, loan -> exclusiveSum(device, loan.updated(IntArray.class, values)));
    }

    /**
     * Replaces each element by the sum of those before it.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     */
    public static void exclusiveSum(LaunchTarget target, LongArray values) {
        Scan.sum(new Column<>(Kinds.LONG, values), false).run(target);
    }

    /**
     * Replaces each element by the sum of those before it.
     *
     * @param device where to run
     * @param values the elements
     */
    public static void exclusiveSum(Device device, long[] values) {
        Loan.run(device, loan -> exclusiveSum(device, loan.updated(LongArray.class, values)));
    }

    /**
     * Replaces each element by the sum of those before it.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     */
    public static void exclusiveSum(LaunchTarget target, FloatArray values) {
        Scan.sum(new Column<>(Kinds.FLOAT, values), false).run(target);
    }

    /**
     * Replaces each element by the sum of those before it.
     *
     * @param device where to run
     * @param values the elements
     */
    public static void exclusiveSum(Device device, float[] values) {
        Loan.run(device, loan -> exclusiveSum(device, loan.updated(FloatArray.class, values)));
    }

    /**
     * Replaces each element by the sum of those before it.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     */
    public static void exclusiveSum(LaunchTarget target, DoubleArray values) {
        Scan.sum(new Column<>(Kinds.DOUBLE, values), false).run(target);
    }

    /**
     * Replaces each element by the sum of those before it.
     *
     * @param device where to run
     * @param values the elements
     */
    public static void exclusiveSum(Device device, double[] values) {
        Loan.run(device, loan -> exclusiveSum(device, loan.updated(DoubleArray.class, values)));
    }

    /**
     * Replaces each element by those before it, combined.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void exclusive(LaunchTarget target, IntArray values, int identity, IntBinaryOp operator) {
        Scan.exclusive(new Column<>(Kinds.INT, values), Monoid.of(identity, operator))
                .run(target);
    }

    /**
     * Replaces each element by those before it, combined.
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void exclusive(Device device, int[] values, int identity, IntBinaryOp operator) {
        Loan.run(device, loan -> exclusive(device, loan.updated(IntArray.class, values), identity, operator));
    }

    /**
     * Replaces each element by those before it, combined.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void exclusive(LaunchTarget target, LongArray values, long identity, LongBinaryOp operator) {
        Scan.exclusive(new Column<>(Kinds.LONG, values), Monoid.of(identity, operator))
                .run(target);
    }

    /**
     * Replaces each element by those before it, combined.
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void exclusive(Device device, long[] values, long identity, LongBinaryOp operator) {
        Loan.run(device, loan -> exclusive(device, loan.updated(LongArray.class, values), identity, operator));
    }

    /**
     * Replaces each element by those before it, combined.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void exclusive(LaunchTarget target, FloatArray values, float identity, FloatBinaryOp operator) {
        Scan.exclusive(new Column<>(Kinds.FLOAT, values), Monoid.of(identity, operator))
                .run(target);
    }

    /**
     * Replaces each element by those before it, combined.
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void exclusive(Device device, float[] values, float identity, FloatBinaryOp operator) {
        Loan.run(device, loan -> exclusive(device, loan.updated(FloatArray.class, values), identity, operator));
    }

    /**
     * Replaces each element by those before it, combined.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void exclusive(LaunchTarget target, DoubleArray values, double identity, DoubleBinaryOp operator) {
        Scan.exclusive(new Column<>(Kinds.DOUBLE, values), Monoid.of(identity, operator))
                .run(target);
    }

    /**
     * Replaces each element by those before it, combined.
     *
     * @param device where to run
     * @param values the elements
     * @param identity what the operator leaves any value unchanged with
     * @param operator an associative operator
     */
    public static void exclusive(Device device, double[] values, double identity, DoubleBinaryOp operator) {
        Loan.run(device, loan -> exclusive(device, loan.updated(DoubleArray.class, values), identity, operator));
    }
}
