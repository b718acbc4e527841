package dev.gatun;

import dev.gatun.jit.math.FloatExponentials;
import dev.gatun.jit.math.FloatLogarithms;
import dev.gatun.jit.math.FloatTrigonometry;

/**
 * Functions in single precision, for kernels and the host. In a kernel they are several times as fast as those of
 * {@link Math}, which work in double precision.
 *
 * <p>Each gives the same bits on the host and on every device, unless a launch asks for {@link KernelOption#FAST_MATH}.
 * Zeros, infinities and NaN give what they give in {@code Math}. An error is stated in ulps: units in the last place of
 * the exact result as a {@code float}. Unlike those of {@code Math}, the functions need not be monotonic in their last bit.
 * For {@code abs}, {@code min}, {@code max}, {@code fma} and {@code round}, {@code Math} has {@code float} forms already.
 */
public final class FloatMath {
    private FloatMath() {}

    /**
     * {@return e raised to a power, within 1 ulp}
     *
     * @param x any number
     */
    public static float exp(float x) {
        return FloatExponentials.exp(x);
    }

    /**
     * {@return 2 raised to a power, within 1 ulp}
     *
     * @param x any number
     */
    public static float exp2(float x) {
        return FloatExponentials.exp2(x);
    }

    /**
     * {@return {@code exp(x) - 1}, accurately also near 0, within 1.5 ulp}
     *
     * @param x any number
     */
    public static float expm1(float x) {
        return FloatExponentials.expm1(x);
    }

    /**
     * {@return the natural logarithm, within 1 ulp}
     *
     * @param x any number
     */
    public static float log(float x) {
        return FloatLogarithms.log(x);
    }

    /**
     * {@return the logarithm to base 2, within 1.1 ulp}
     *
     * @param x any number
     */
    public static float log2(float x) {
        return FloatLogarithms.log2(x);
    }

    /**
     * {@return the logarithm to base 10, within 1.1 ulp}
     *
     * @param x any number
     */
    public static float log10(float x) {
        return FloatLogarithms.log10(x);
    }

    /**
     * {@return {@code log(1 + x)}, accurately also near 0, within 1.1 ulp}
     *
     * @param x any number
     */
    public static float log1p(float x) {
        return FloatLogarithms.log1p(x);
    }

    /**
     * {@return the sine of an angle in radians, within 1.6 ulp}
     *
     * @param x any number
     */
    public static float sin(float x) {
        return FloatTrigonometry.sin(x);
    }

    /**
     * {@return the cosine of an angle in radians, within 1.6 ulp}
     *
     * @param x any number
     */
    public static float cos(float x) {
        return FloatTrigonometry.cos(x);
    }

    /**
     * {@return the tangent of an angle in radians, within 3 ulp}
     *
     * @param x any number
     */
    public static float tan(float x) {
        return FloatTrigonometry.tan(x);
    }

    /**
     * {@return the arc sine, within 2 ulp}
     *
     * @param x any number
     */
    public static float asin(float x) {
        return FloatTrigonometry.asin(x);
    }

    /**
     * {@return the arc cosine, within 1.5 ulp}
     *
     * @param x any number
     */
    public static float acos(float x) {
        return FloatTrigonometry.acos(x);
    }

    /**
     * {@return the arc tangent, within 1.6 ulp}
     *
     * @param x any number
     */
    public static float atan(float x) {
        return FloatTrigonometry.atan(x);
    }

    /**
     * {@return the hyperbolic tangent, within 1.5 ulp}
     *
     * @param x any number
     */
    public static float tanh(float x) {
        return FloatExponentials.tanh(x);
    }

    /**
     * {@return the error function, within 1.1 ulp}
     *
     * @param x any number
     */
    public static float erf(float x) {
        return FloatExponentials.erf(x);
    }

    /**
     * {@return the angle of a point, from -&pi; to &pi;, within 2 ulp}
     *
     * @param y the point's ordinate
     * @param x its abscissa
     */
    public static float atan2(float y, float x) {
        return FloatTrigonometry.atan2(y, x);
    }

    /**
     * {@return a number raised to a power, within 0.51 ulp, and so exactly if that is a {@code float}}
     *
     * @param x the base
     * @param y the exponent
     */
    public static float pow(float x, float y) {
        return FloatLogarithms.pow(x, y);
    }

    /**
     * {@return the length of a vector, within 0.51 ulp and without overflow on the way}
     *
     * @param x one component
     * @param y the other
     */
    public static float hypot(float x, float y) {
        return Float.isInfinite(x) || Float.isInfinite(y)
                ? Float.POSITIVE_INFINITY
                : (float) Math.sqrt((double) x * x + (double) y * y);
    }

    /**
     * {@return the square root, correctly rounded}
     *
     * @param x any number
     */
    public static float sqrt(float x) {
        return (float) Math.sqrt(x);
    }

    /**
     * {@return {@code 1 / sqrt(x)}, within 1.5 ulp}
     *
     * @param x any number
     */
    public static float rsqrt(float x) {
        return 1 / sqrt(x);
    }

    /**
     * {@return the greatest whole number that is not above the argument}
     *
     * @param x any number
     */
    public static float floor(float x) {
        return (float) Math.floor(x);
    }

    /**
     * {@return the least whole number that is not below the argument}
     *
     * @param x any number
     */
    public static float ceil(float x) {
        return (float) Math.ceil(x);
    }

    /**
     * {@return the nearest whole number, and the even one of two}
     *
     * @param x any number
     */
    public static float rint(float x) {
        return (float) Math.rint(x);
    }
}
