package dev.gatun.kernels;

import dev.gatun.BFloat16;
import dev.gatun.BFloat16Array;
import dev.gatun.ByteArray;
import dev.gatun.DeviceArray;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.HalfArray;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.ShortArray;
import dev.gatun.dispatch.Arguments;
import dev.gatun.dispatch.ElementType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.SplittableRandom;

/** The Java arrays that operations are profiled on, and their elements as doubles. */
final class Samples {
    /** Numbers are below this, so that sums of ints do not wrap, and none cancels. */
    static final int LIMIT = 256;

    private Samples() {}

    static Class<? extends DeviceArray<?>> classOf(ElementType type) {
        return switch (type) {
            case INT -> IntArray.class;
            case LONG -> LongArray.class;
            case FLOAT -> FloatArray.class;
            case DOUBLE -> DoubleArray.class;
            case HALF -> HalfArray.class;
            case BFLOAT16 -> BFloat16Array.class;
            case BYTE -> ByteArray.class;
            case SHORT -> ShortArray.class;
        };
    }

    static Object of(ElementType type, long... extents) {
        return between(type, 0, LIMIT, extents);
    }

    /** Every digit varies. */
    static Object keys(ElementType type, long... extents) {
        double limit = type == ElementType.INT ? Integer.MAX_VALUE : 0x1p53;
        return between(type, -limit, limit, extents);
    }

    private static Object between(ElementType type, double low, double high, long[] extents) {
        double product = Arrays.stream(extents).asDoubleStream().reduce(1, (a, b) -> a * b);
        Require.that(product < Integer.MAX_VALUE / 2.0, () -> "a Java array cannot hold so many elements");
        int length = (int) product;
        Object array = switch (type) {
            case INT -> new int[length];
            case LONG -> new long[length];
            case FLOAT -> new float[length];
            case DOUBLE -> new double[length];
            default -> new short[length];
        };
        SplittableRandom random = new SplittableRandom(length);
        for (int k = 0; k < length; k++) {
            double value = random.nextDouble(low, high);
            switch (array) {
                case int[] ints -> ints[k] = (int) value;
                case long[] longs -> longs[k] = (long) value;
                case float[] floats -> floats[k] = (float) value;
                case double[] doubles -> doubles[k] = value;
                default ->
                    ((short[]) array)[k] = type == ElementType.HALF
                            ? Float.floatToFloat16((float) value)
                            : BFloat16.fromFloat((float) value);
            }
        }
        return array;
    }

    static double[] numbers(Arguments call, int k, ElementType type) {
        Object array = call.get(k, Object.class);
        return tabulate(
                Array.getLength(array),
                switch (array) {
                    case int[] ints -> i -> ints[i];
                    case long[] longs -> i -> (double) longs[i];
                    case float[] floats -> i -> floats[i];
                    case double[] doubles -> i -> doubles[i];
                    default ->
                        i -> type == ElementType.HALF
                                ? Float.float16ToFloat(((short[]) array)[i])
                                : BFloat16.toFloat(((short[]) array)[i]);
                });
    }

    static double[] tabulate(int length, java.util.function.IntToDoubleFunction element) {
        double[] values = new double[length];
        Arrays.setAll(values, element);
        return values;
    }
}
