package dev.gatun.kernels;

import dev.gatun.Device;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.LongArray;

/**
 * Random numbers that are a function of a seed and a position, with the same bits on every device and in every release. The methods
 * that return one number work in kernels and on the host. See the {@linkplain dev.gatun.kernels package} for targets, arrays and
 * exceptions.
 *
 * {@snippet :
 * Randoms.normal(stream, noise, seed, 0);
 * stream.forEach(n, i -> x.set(i, Randoms.uniformFloat(seed + 1, i) < p ? 0 : x.get(i)));
 * }
 *
 * <p>The generator is Philox4x32-10, with the seed as its key. Each counter gives four 32-bit numbers or two of 64 bits. All the methods
 * draw on the same bits, so numbers that must be independent need different seeds. It is not for cryptography.
 */
public final class Randoms {
    private Randoms() {}

    /**
     * {@return any int}
     *
     * @param seed names the sequence
     * @param position the place in it
     */
    public static int uniformInt(long seed, long position) {
        return RandomFill.block(seed, position, 4).intAt((int) position & 3);
    }

    /**
     * Fills an array with what {@link #uniformInt} gives for consecutive places.
     *
     * @param target the device, or one of its streams
     * @param values the array
     * @param seed names the sequence
     * @param first the place in it of the first element
     */
    public static void uniform(LaunchTarget target, IntArray values, long seed, long first) {
        new RandomFill<>(new Column<>(Kinds.INT, values), seed, first, (block, place) -> block.intAt(place))
                .run(target);
    }

    /**
     * Fills an array with what {@link #uniformInt} gives for consecutive places.
     *
     * @param device where to run
     * @param values the array
     * @param seed names the sequence
     * @param first the place in it of the first element
     */
    public static void uniform(Device device, int[] values, long seed, long first) {
        Loan.run(device, loan -> uniform(device, loan.written(IntArray.class, values), seed, first));
    }

    /**
     * {@return any long}
     *
     * @param seed names the sequence
     * @param position the place in it
     */
    public static long uniformLong(long seed, long position) {
        return RandomFill.block(seed, position, 2).longAt((int) position & 1);
    }

    /**
     * Fills an array with what {@link #uniformLong} gives for consecutive places.
     *
     * @param target the device, or one of its streams
     * @param values the array
     * @param seed names the sequence
     * @param first the place in it of the first element
     */
    public static void uniform(LaunchTarget target, LongArray values, long seed, long first) {
        new RandomFill<>(new Column<>(Kinds.LONG, values), seed, first, (block, place) -> block.longAt(place))
                .run(target);
    }

    /**
     * Fills an array with what {@link #uniformLong} gives for consecutive places.
     *
     * @param device where to run
     * @param values the array
     * @param seed names the sequence
     * @param first the place in it of the first element
     */
    public static void uniform(Device device, long[] values, long seed, long first) {
        Loan.run(device, loan -> uniform(device, loan.written(LongArray.class, values), seed, first));
    }

    /**
     * {@return a multiple of 2^-24 from 0 to below 1}
     *
     * @param seed names the sequence
     * @param position the place in it
     */
    public static float uniformFloat(long seed, long position) {
        return RandomFill.block(seed, position, 4).floatAt((int) position & 3);
    }

    /**
     * Fills an array with what {@link #uniformFloat} gives for consecutive places.
     *
     * @param target the device, or one of its streams
     * @param values the array
     * @param seed names the sequence
     * @param first the place in it of the first element
     */
    public static void uniform(LaunchTarget target, FloatArray values, long seed, long first) {
        new RandomFill<>(new Column<>(Kinds.FLOAT, values), seed, first, (block, place) -> block.floatAt(place))
                .run(target);
    }

    /**
     * Fills an array with what {@link #uniformFloat} gives for consecutive places.
     *
     * @param device where to run
     * @param values the array
     * @param seed names the sequence
     * @param first the place in it of the first element
     */
    public static void uniform(Device device, float[] values, long seed, long first) {
        Loan.run(device, loan -> uniform(device, loan.written(FloatArray.class, values), seed, first));
    }

    /**
     * {@return a multiple of 2^-53 from 0 to below 1}
     *
     * @param seed names the sequence
     * @param position the place in it
     */
    public static double uniformDouble(long seed, long position) {
        return RandomFill.block(seed, position, 2).doubleAt((int) position & 1);
    }

    /**
     * Fills an array with what {@link #uniformDouble} gives for consecutive places.
     *
     * @param target the device, or one of its streams
     * @param values the array
     * @param seed names the sequence
     * @param first the place in it of the first element
     */
    public static void uniform(LaunchTarget target, DoubleArray values, long seed, long first) {
        new RandomFill<>(new Column<>(Kinds.DOUBLE, values), seed, first, (block, place) -> block.doubleAt(place))
                .run(target);
    }

    /**
     * Fills an array with what {@link #uniformDouble} gives for consecutive places.
     *
     * @param device where to run
     * @param values the array
     * @param seed names the sequence
     * @param first the place in it of the first element
     */
    public static void uniform(Device device, double[] values, long seed, long first) {
        Loan.run(device, loan -> uniform(device, loan.written(DoubleArray.class, values), seed, first));
    }

    /**
     * {@return a float with mean 0 and variance 1}
     *
     * @param seed names the sequence
     * @param position the place in it
     */
    public static float normalFloat(long seed, long position) {
        return RandomFill.block(seed, position, 4).normalFloatAt((int) position & 3);
    }

    /**
     * Fills an array with what {@link #normalFloat} gives for consecutive places.
     *
     * @param target the device, or one of its streams
     * @param values the array
     * @param seed names the sequence
     * @param first the place in it of the first element
     */
    public static void normal(LaunchTarget target, FloatArray values, long seed, long first) {
        new RandomFill<>(new Column<>(Kinds.FLOAT, values), seed, first, (block, place) -> block.normalFloatAt(place))
                .run(target);
    }

    /**
     * Fills an array with what {@link #normalFloat} gives for consecutive places.
     *
     * @param device where to run
     * @param values the array
     * @param seed names the sequence
     * @param first the place in it of the first element
     */
    public static void normal(Device device, float[] values, long seed, long first) {
        Loan.run(device, loan -> normal(device, loan.written(FloatArray.class, values), seed, first));
    }

    /**
     * {@return a double with mean 0 and variance 1}
     *
     * @param seed names the sequence
     * @param position the place in it
     */
    public static double normalDouble(long seed, long position) {
        return RandomFill.block(seed, position, 2).normalDoubleAt((int) position & 1);
    }

    /**
     * Fills an array with what {@link #normalDouble} gives for consecutive places.
     *
     * @param target the device, or one of its streams
     * @param values the array
     * @param seed names the sequence
     * @param first the place in it of the first element
     */
    public static void normal(LaunchTarget target, DoubleArray values, long seed, long first) {
        new RandomFill<>(new Column<>(Kinds.DOUBLE, values), seed, first, (block, place) -> block.normalDoubleAt(place))
                .run(target);
    }

    /**
     * Fills an array with what {@link #normalDouble} gives for consecutive places.
     *
     * @param device where to run
     * @param values the array
     * @param seed names the sequence
     * @param first the place in it of the first element
     */
    public static void normal(Device device, double[] values, long seed, long first) {
        Loan.run(device, loan -> normal(device, loan.written(DoubleArray.class, values), seed, first));
    }
}
