package dev.gatun.kernels;

import dev.gatun.ByteArray;
import dev.gatun.Device;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;

/**
 * Counts elements in bins. See the {@linkplain dev.gatun.kernels package} for targets, arrays and exceptions.
 *
 * <p>An element that is in no bin, such as a NaN, is not counted. There may be up to {@link Integer#MAX_VALUE} elements.
 */
public final class Histograms {
    private Histograms() {}

    /**
     * Counts how often each index of the counts occurs.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param counts has an element for each bin, and gets its count
     */
    public static void count(LaunchTarget target, IntArray values, IntArray counts) {
        new Histogram<>(new Column<>(Kinds.INT, values), (value, _) -> value, 1, counts).run(target);
    }

    /**
     * Counts how often each index of the counts occurs.
     *
     * @param device where to run
     * @param values the elements
     * @param counts has an element for each bin, and gets its count
     */
    public static void count(Device device, int[] values, int[] counts) {
        Loan.run(
                device, loan -> count(device, loan.read(IntArray.class, values), loan.written(IntArray.class, counts)));
    }

    /**
     * Counts how often each index of the counts occurs as an unsigned byte.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param counts has an element for each bin, and gets its count
     */
    public static void count(LaunchTarget target, ByteArray values, IntArray counts) {
        new Histogram<>(new Column<>(Kinds.INT, values), (value, _) -> value & 0xff, 1, counts).run(target);
    }

    /**
     * Counts how often each index of the counts occurs as an unsigned byte.
     *
     * @param device where to run
     * @param values the elements
     * @param counts has an element for each bin, and gets its count
     */
    public static void count(Device device, byte[] values, int[] counts) {
        Loan.run(
                device,
                loan -> count(device, loan.read(ByteArray.class, values), loan.written(IntArray.class, counts)));
    }

    /**
     * Counts the elements from {@code low} to below {@code high} in bins of equal width. An element's bin is {@code (int) ((x - low) * (bins /
     * (high - low)))} in float arithmetic, and at most the last.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param low where the first bin starts
     * @param high where the last bin ends, which is above that
     * @param counts has an element for each bin, and gets its count
     */
    public static void count(LaunchTarget target, FloatArray values, float low, float high, IntArray counts) {
        float scale = (float) counts.length() / (high - low);
        int last = (int) counts.length() - 1;
        requireRange(low, high, Float.isFinite(high - low) && Float.isFinite(scale));
        Histogram.Bins<Float> bins = (x, _) -> x >= low && x < high ? Math.min((int) ((x - low) * scale), last) : -1;
        new Histogram<>(new Column<>(Kinds.FLOAT, values), bins, 1, counts).run(target);
    }

    /**
     * Counts the elements in bins of equal width, as {@link #count(LaunchTarget, FloatArray, float, float, IntArray)} does.
     *
     * @param device where to run
     * @param values the elements
     * @param low where the first bin starts
     * @param high where the last bin ends, which is above that
     * @param counts has an element for each bin, and gets its count
     */
    public static void count(Device device, float[] values, float low, float high, int[] counts) {
        Loan.run(
                device,
                loan -> count(
                        device, loan.read(FloatArray.class, values), low, high, loan.written(IntArray.class, counts)));
    }

    /**
     * Counts the elements from {@code low} to below {@code high} in bins of equal width. An element's bin is {@code (int) ((x - low) * (bins /
     * (high - low)))} in double arithmetic, and at most the last.
     *
     * @param target the device, or one of its streams
     * @param values the elements
     * @param low where the first bin starts
     * @param high where the last bin ends, which is above that
     * @param counts has an element for each bin, and gets its count
     */
    public static void count(LaunchTarget target, DoubleArray values, double low, double high, IntArray counts) {
        double scale = (double) counts.length() / (high - low);
        int last = (int) counts.length() - 1;
        requireRange(low, high, Double.isFinite(high - low) && Double.isFinite(scale));
        Histogram.Bins<Double> bins = (x, _) -> x >= low && x < high ? Math.min((int) ((x - low) * scale), last) : -1;
        new Histogram<>(new Column<>(Kinds.DOUBLE, values), bins, 1, counts).run(target);
    }

    /**
     * Counts the elements in bins of equal width, as {@link #count(LaunchTarget, DoubleArray, double, double, IntArray)} does.
     *
     * @param device where to run
     * @param values the elements
     * @param low where the first bin starts
     * @param high where the last bin ends, which is above that
     * @param counts has an element for each bin, and gets its count
     */
    public static void count(Device device, double[] values, double low, double high, int[] counts) {
        Loan.run(
                device,
                loan -> count(
                        device, loan.read(DoubleArray.class, values), low, high, loan.written(IntArray.class, counts)));
    }

    private static void requireRange(double low, double high, boolean finite) {
        Require.that(low < high && finite, () -> "The range from " + low + " to " + high + " cannot be cut into bins");
    }
}
