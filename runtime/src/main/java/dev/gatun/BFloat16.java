package dev.gatun;

/**
 * Converts between {@code float} and bfloat16, the upper 16 bits of a {@code float}, in a kernel or on the host. For IEEE
 * 754 binary16 there are {@link Float#floatToFloat16} and {@link Float#float16ToFloat}.
 *
 * @see BFloat16Array
 */
public final class BFloat16 {
    private static final int QUIET = 0x40;

    private BFloat16() {}

    /**
     * {@return the bits of the nearest bfloat16, with ties to even; a NaN stays a NaN}
     *
     * @param value any number
     */
    public static short fromFloat(float value) {
        int bits = Float.floatToRawIntBits(value);
        int upper = bits >> Short.SIZE;
        int rounded = (bits + 0x7fff + (upper & 1)) >> Short.SIZE;
        return (short) (Float.isNaN(value) ? upper | QUIET : rounded);
    }

    /**
     * {@return the exact value of a bfloat16}
     *
     * @param bits its bits
     */
    public static float toFloat(short bits) {
        return Float.intBitsToFloat(bits << Short.SIZE);
    }
}
