package dev.gatun.jit.math;

/** Rounds and scales floats with additions and shifts alone. */
final class Binary32 {
    static final int FRACTION_BITS = 23;
    static final int BIAS = 127;

    /** Adding this rounds a value under 2^22 to an integer, and leaves that integer in the low bits of the sum. */
    static final float ROUNDER = 0x1.8p23f;

    private static final int MIN_NORMAL_BITS = 0x00800000;
    private static final int INFINITY_BITS = 0x7F800000;

    private Binary32() {}

    /** Whether {@code MIN_NORMAL <= x <= MAX_VALUE}, by one signed comparison that stands for an unsigned one. */
    static boolean isPositiveNormal(float x) {
        return Float.floatToRawIntBits(x) + (Integer.MIN_VALUE - MIN_NORMAL_BITS)
                < Integer.MIN_VALUE + (INFINITY_BITS - MIN_NORMAL_BITS);
    }

    /** The power of two whose biased exponent is in the low nine bits. */
    static float powerOfTwo(int biased) {
        return Float.intBitsToFloat(biased << FRACTION_BITS);
    }

    /** Negates x if the top bit of {@code sign} is set. */
    static float flipSign(float x, int sign) {
        return Float.intBitsToFloat(Float.floatToRawIntBits(x) ^ (sign & Integer.MIN_VALUE));
    }

    static float sqrt(float x) {
        return (float) Math.sqrt(x);
    }
}
