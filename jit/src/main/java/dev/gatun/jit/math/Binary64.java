package dev.gatun.jit.math;

/** Takes doubles apart and scales them with additions and logical shifts alone. Exponents are held in doubles. */
final class Binary64 {
    static final int FRACTION_BITS = 52;
    static final long FRACTION_MASK = (1L << FRACTION_BITS) - 1;
    static final long SIGN_MASK = Long.MIN_VALUE;
    static final long ONE_BITS = 0x3FF0000000000000L;

    /** Adding this rounds a value under 2^51 to an integer, and leaves that integer in the low bits of the sum. */
    static final double ROUNDER = 0x1.8p52;

    /** Two to this power makes any subnormal number normal, and is a perfect cube. */
    static final double SUBNORMAL_SHIFT = 54;

    static final double SUBNORMAL_SCALE = 0x1p54;

    private static final double BIAS = 1023;
    private static final long MIN_NORMAL_BITS = 0x0010000000000000L;
    private static final long INFINITY_BITS = 0x7FF0000000000000L;
    private static final long TWO_TO_52_BITS = 0x4330000000000000L;

    private Binary64() {}

    /** Whether {@code MIN_NORMAL <= x <= MAX_VALUE}, by one signed comparison that stands for an unsigned one. */
    static boolean isPositiveNormal(double x) {
        return Double.doubleToRawLongBits(x) + (SIGN_MASK - MIN_NORMAL_BITS)
                < SIGN_MASK + (INFINITY_BITS - MIN_NORMAL_BITS);
    }

    static boolean isPositiveFinite(double x) {
        return x > 0 && x < Double.POSITIVE_INFINITY;
    }

    /** The unbiased exponent of the positive normal number with these bits. */
    static double exponent(long bits) {
        return Double.longBitsToDouble((bits >>> FRACTION_BITS) | TWO_TO_52_BITS) - (0x1p52 + BIAS);
    }

    /** 2^k for an integer k in [-1022, 1023]. */
    static double powerOfTwo(double k) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(k + (ROUNDER + BIAS)) << FRACTION_BITS);
    }

    /** x 2^k, given {@code k + ROUNDER}, where both x and the result are normal. */
    static double scaleNormal(double x, double kPlusRounder) {
        return Double.longBitsToDouble(
                Double.doubleToRawLongBits(x) + (Double.doubleToRawLongBits(kPlusRounder) << FRACTION_BITS));
    }

    /** x 2^k for x near 1 and an integer k up to 2000 in size, rounded once where it underflows. */
    static double scale(double x, double k) {
        double half = Math.fma(k, 0.5, ROUNDER) - ROUNDER;
        return x * powerOfTwo(half) * powerOfTwo(k - half);
    }

    /** Negates x if the top bit of {@code sign} is set. */
    static double flipSign(double x, long sign) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(x) ^ (sign & SIGN_MASK));
    }
}
