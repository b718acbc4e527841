package dev.gatun.kernels;

import dev.gatun.BFloat16Array;
import dev.gatun.ByteArray;
import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.HalfArray;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.LongArray;
import dev.gatun.ShortArray;

/**
 * Products, transposes and softmax of dense row-major matrices. Each array has exactly its matrix's elements. See the {@linkplain
 * dev.gatun.kernels package} for targets, arrays and exceptions.
 *
 * <p>An element of a product is what {@code sum = Math.fma(a, b, sum)} gives along the depth, from 0 or from the element of C, bit for bit
 * on every device. The exception is 16-bit factors on a device that {@linkplain Device#hasTensorCores has tensor cores}. Such a sum
 * repeats bit for bit on that device, and is off by at most one ulp of the sum of its terms' magnitudes for each term.
 */
public final class Matrices {
    private Matrices() {}

    /**
     * Multiplies matrices of floats.
     *
     * @param target the device, or one of its streams
     * @param product the shape
     * @param a the left factor
     * @param b the right factor
     * @param c gets the result, and overlaps neither factor
     */
    public static void multiply(LaunchTarget target, Product product, FloatArray a, FloatArray b, FloatArray c) {
        product.of(target, Kinds.FLOAT, a, b, c).run(target);
    }

    /**
     * Multiplies matrices of floats.
     *
     * @param device where to run
     * @param product the shape
     * @param a the left factor
     * @param b the right factor
     * @param c gets the result, and overlaps neither factor
     */
    public static void multiply(Device device, Product product, float[] a, float[] b, float[] c) {
        Loan.run(
                device,
                loan -> multiply(
                        device,
                        product,
                        loan.read(FloatArray.class, a),
                        loan.read(FloatArray.class, b),
                        product.accumulates() ? loan.updated(FloatArray.class, c) : loan.written(FloatArray.class, c)));
    }

    /**
     * Multiplies matrices of doubles.
     *
     * @param target the device, or one of its streams
     * @param product the shape
     * @param a the left factor
     * @param b the right factor
     * @param c gets the result, and overlaps neither factor
     */
    public static void multiply(LaunchTarget target, Product product, DoubleArray a, DoubleArray b, DoubleArray c) {
        product.of(target, Kinds.DOUBLE, a, b, c).run(target);
    }

    /**
     * Multiplies matrices of doubles.
     *
     * @param device where to run
     * @param product the shape
     * @param a the left factor
     * @param b the right factor
     * @param c gets the result, and overlaps neither factor
     */
    public static void multiply(Device device, Product product, double[] a, double[] b, double[] c) {
        Loan.run(
                device,
                loan -> multiply(
                        device,
                        product,
                        loan.read(DoubleArray.class, a),
                        loan.read(DoubleArray.class, b),
                        product.accumulates()
                                ? loan.updated(DoubleArray.class, c)
                                : loan.written(DoubleArray.class, c)));
    }

    /**
     * Multiplies matrices of IEEE halves, with sums in floats.
     *
     * @param target the device, or one of its streams
     * @param product the shape
     * @param a the left factor
     * @param b the right factor
     * @param c gets the result, and overlaps neither factor
     */
    public static void multiply(LaunchTarget target, Product product, HalfArray a, HalfArray b, FloatArray c) {
        product.of(target, Kinds.FLOAT, a, b, c).run(target);
    }

    /**
     * Multiplies matrices of IEEE halves, with sums in floats. The factors hold their bits.
     *
     * @param device where to run
     * @param product the shape
     * @param a the left factor
     * @param b the right factor
     * @param c gets the result, and overlaps neither factor
     */
    public static void multiplyHalves(Device device, Product product, short[] a, short[] b, float[] c) {
        Loan.run(
                device,
                loan -> multiply(
                        device,
                        product,
                        loan.read(HalfArray.class, a),
                        loan.read(HalfArray.class, b),
                        product.accumulates() ? loan.updated(FloatArray.class, c) : loan.written(FloatArray.class, c)));
    }

    /**
     * Multiplies matrices of bfloat16s, with sums in floats.
     *
     * @param target the device, or one of its streams
     * @param product the shape
     * @param a the left factor
     * @param b the right factor
     * @param c gets the result, and overlaps neither factor
     */
    public static void multiply(LaunchTarget target, Product product, BFloat16Array a, BFloat16Array b, FloatArray c) {
        product.of(target, Kinds.FLOAT, a, b, c).run(target);
    }

    /**
     * Multiplies matrices of bfloat16s, with sums in floats. The factors hold their bits.
     *
     * @param device where to run
     * @param product the shape
     * @param a the left factor
     * @param b the right factor
     * @param c gets the result, and overlaps neither factor
     */
    public static void multiplyBFloat16s(Device device, Product product, short[] a, short[] b, float[] c) {
        Loan.run(
                device,
                loan -> multiply(
                        device,
                        product,
                        loan.read(BFloat16Array.class, a),
                        loan.read(BFloat16Array.class, b),
                        product.accumulates() ? loan.updated(FloatArray.class, c) : loan.written(FloatArray.class, c)));
    }

    /**
     * Transposes a matrix of any type.
     *
     * @param <D> the class of the arrays
     * @param target the device, or one of its streams
     * @param rows those of the source
     * @param columns those of the source
     * @param source the matrix
     * @param result gets its transpose, and does not overlap it
     */
    public static <D extends DeviceArray<?>> void transpose(
            LaunchTarget target, int rows, int columns, D source, D result) {
        Transposition.run(target, rows, columns, Column.of(source), result);
    }

    /**
     * Transposes a matrix.
     *
     * @param device where to run
     * @param rows those of the source
     * @param columns those of the source
     * @param source the matrix
     * @param result gets its transpose, and does not overlap it
     */
    public static void transpose(Device device, int rows, int columns, int[] source, int[] result) {
        Loan.run(
                device,
                loan -> transpose(
                        device,
                        rows,
                        columns,
                        loan.read(IntArray.class, source),
                        loan.written(IntArray.class, result)));
    }

    /**
     * Transposes a matrix.
     *
     * @param device where to run
     * @param rows those of the source
     * @param columns those of the source
     * @param source the matrix
     * @param result gets its transpose, and does not overlap it
     */
    public static void transpose(Device device, int rows, int columns, long[] source, long[] result) {
        Loan.run(
                device,
                loan -> transpose(
                        device,
                        rows,
                        columns,
                        loan.read(LongArray.class, source),
                        loan.written(LongArray.class, result)));
    }

    /**
     * Transposes a matrix.
     *
     * @param device where to run
     * @param rows those of the source
     * @param columns those of the source
     * @param source the matrix
     * @param result gets its transpose, and does not overlap it
     */
    public static void transpose(Device device, int rows, int columns, float[] source, float[] result) {
        Loan.run(
                device,
                loan -> transpose(
                        device,
                        rows,
                        columns,
                        loan.read(FloatArray.class, source),
                        loan.written(FloatArray.class, result)));
    }

    /**
     * Transposes a matrix.
     *
     * @param device where to run
     * @param rows those of the source
     * @param columns those of the source
     * @param source the matrix
     * @param result gets its transpose, and does not overlap it
     */
    public static void transpose(Device device, int rows, int columns, double[] source, double[] result) {
        Loan.run(
                device,
                loan -> transpose(
                        device,
                        rows,
                        columns,
                        loan.read(DoubleArray.class, source),
                        loan.written(DoubleArray.class, result)));
    }

    /**
     * Transposes a matrix.
     *
     * @param device where to run
     * @param rows those of the source
     * @param columns those of the source
     * @param source the matrix
     * @param result gets its transpose, and does not overlap it
     */
    public static void transpose(Device device, int rows, int columns, short[] source, short[] result) {
        Loan.run(
                device,
                loan -> transpose(
                        device,
                        rows,
                        columns,
                        loan.read(ShortArray.class, source),
                        loan.written(ShortArray.class, result)));
    }

    /**
     * Transposes a matrix.
     *
     * @param device where to run
     * @param rows those of the source
     * @param columns those of the source
     * @param source the matrix
     * @param result gets its transpose, and does not overlap it
     */
    public static void transpose(Device device, int rows, int columns, byte[] source, byte[] result) {
        Loan.run(
                device,
                loan -> transpose(
                        device,
                        rows,
                        columns,
                        loan.read(ByteArray.class, source),
                        loan.written(ByteArray.class, result)));
    }

    /**
     * Replaces each x of a row by exp(x - m), where m is the row's greatest, divided by the sum of those. So a row that has a NaN or
     * positive infinity, or nothing but negative infinity, becomes NaNs. The results repeat bit for bit on one device.
     *
     * @param target the device, or one of its streams
     * @param rows those of the source
     * @param columns those of the source
     * @param source the matrix
     * @param result gets the results; it is the source itself, or does not overlap it
     */
    public static void softmaxRows(LaunchTarget target, int rows, int columns, FloatArray source, FloatArray result) {
        new Softmax(rows, columns, source, result).run(target);
    }

    /**
     * Takes the softmax of each row, as {@link #softmaxRows(LaunchTarget, int, int, FloatArray, FloatArray)} does.
     *
     * @param device where to run
     * @param rows those of the source
     * @param columns those of the source
     * @param source the matrix
     * @param result gets the results; it is the source itself, or does not overlap it
     */
    public static void softmaxRows(Device device, int rows, int columns, float[] source, float[] result) {
        Loan.run(
                device,
                loan -> softmaxRows(
                        device,
                        rows,
                        columns,
                        loan.read(FloatArray.class, source),
                        loan.written(FloatArray.class, result)));
    }
}
