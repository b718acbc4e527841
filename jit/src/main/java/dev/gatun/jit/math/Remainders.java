package dev.gatun.jit.math;

/**
 * Floating remainders, which are always exact.
 *
 * <p>While the quotient's integer part fits the significand, the floor of the rounded quotient is right or one too
 * large, and one fused multiply-add gives the remainder for it exactly. Larger quotients are first worn down by long
 * division, a fraction's bits at each step. Floats use no double, which many GPUs lack.
 */
public final class Remainders {
    private static final long STEP_BITS = 52;

    /** The exponents of doubles span 2,098 bits, of which the last step takes 53. */
    private static final int DOUBLE_STEPS = 40;

    /** The exponents of floats span 277 bits, of which the last step takes 24. */
    private static final int FLOAT_STEPS = 12;

    private Remainders() {}

    /** As {@code x % y}. */
    public static double remainder(double x, double y) {
        return Math.copySign(remainderOfSizes(Math.abs(x), Math.abs(y)), x);
    }

    /** As {@code x % y}. */
    public static float remainder(float x, float y) {
        float dividend = Math.abs(x);
        float divisor = Math.abs(y);
        float quotient = dividend / divisor;
        if (quotient < 0x1p24f && divisor < Float.POSITIVE_INFINITY) {
            float rest = Math.fma(-(float) Math.floor(quotient), divisor, dividend);
            return Math.copySign(rest < 0 ? rest + divisor : rest, x);
        }
        if (!(dividend < Float.POSITIVE_INFINITY && divisor > 0 && divisor < Float.POSITIVE_INFINITY)) {
            return dividend < divisor ? x : Float.NaN;
        }
        float rest = dividend;
        for (int k = 0; k < FLOAT_STEPS; k++) {
            if (rest < divisor * 0x1p24f) {
                break;
            }
            rest = wearDown(rest, divisor);
        }
        return Math.copySign(reduce(rest, divisor), x);
    }

    /** As {@link Math#IEEEremainder}. */
    public static double IEEEremainder(double x, double y) {
        // The remainder by 2 y also tells whether the quotient by y is odd. If 2 y overflows, x is below it as it is.
        double divisor = Math.abs(y);
        double rest = remainderOfSizes(Math.abs(x), 2 * divisor);
        double once = rest - divisor;
        double nearest = 2 * rest > divisor ? (2 * once >= divisor ? once - divisor : once) : rest;
        return Binary64.flipSign(nearest, Double.doubleToRawLongBits(x));
    }

    private static double remainderOfSizes(double x, double y) {
        double rest = x;
        if (!(x < y * 0x1p53 && y < Double.POSITIVE_INFINITY)) {
            if (!bothUsual(x, y)) {
                return x < y ? x : Double.NaN;
            }
            for (int k = 0; k < DOUBLE_STEPS; k++) {
                rest = wearDown(rest, y);
                if (rest < y * 0x1p53) {
                    break;
                }
            }
        }
        return reduce(rest, y);
    }

    private static boolean bothUsual(double x, double y) {
        return x < Double.POSITIVE_INFINITY && Binary64.isPositiveFinite(y);
    }

    /** For x of at least 2^53 y: x modulo the normal multiple of y whose exponent is 52 below that of x, or least. */
    private static double wearDown(double x, double y) {
        double normal = y < Double.MIN_NORMAL ? y * Binary64.SUBNORMAL_SCALE : y;
        long exponent = Math.max((Double.doubleToRawLongBits(x) >>> Binary64.FRACTION_BITS) - STEP_BITS, 1);
        long fraction = Double.doubleToRawLongBits(normal) & Binary64.FRACTION_MASK;
        return reduce(x, Double.longBitsToDouble((exponent << Binary64.FRACTION_BITS) | fraction));
    }

    /** The same for floats, with x of at least 2^24 y. */
    private static float wearDown(float x, float y) {
        float normal = y < Float.MIN_NORMAL ? y * 0x1p24f : y;
        int exponent = Math.max((Float.floatToRawIntBits(x) >>> Binary32.FRACTION_BITS) - Binary32.FRACTION_BITS, 1);
        int fraction = Float.floatToRawIntBits(normal) & ((1 << Binary32.FRACTION_BITS) - 1);
        return reduce(x, Float.intBitsToFloat((exponent << Binary32.FRACTION_BITS) | fraction));
    }

    /** x modulo y, for x below 2^24 y. */
    private static float reduce(float x, float y) {
        float rest = Math.fma(-(float) Math.floor(x / y), y, x);
        return rest < 0 ? rest + y : rest;
    }

    /** x modulo y, for x below 2^53 y. */
    private static double reduce(double x, double y) {
        double rest = Math.fma(-Math.floor(x / y), y, x);
        return rest < 0 ? rest + y : rest;
    }
}
