package dev.gatun.jit.math;

/** The circular functions and their inverses in single precision. */
public final class FloatTrigonometry {
    private static final float HALF_PI = 0x1.921fb6p0f;
    private static final float HALF_PI_LOW = -0x1.777a5cp-25f;
    private static final float HALF_PI_LOWEST = -0x1.ee59dap-50f;
    private static final float TWO_OVER_PI = 0x1.45f306p-1f;

    /** Below this, three parts of pi / 2 reduce an argument well enough. */
    private static final float HUGE = 0x1p15f;

    // The binary digits of 2 / pi after the point.
    private static final long DIGITS_1 = 0xA2F9836E4E441529L;
    private static final long DIGITS_2 = 0xFC2757D1F534DDC0L;
    private static final long DIGITS_3 = 0xDB6295993C439041L;
    private static final long DIGITS_4 = 0xFE5163ABDEBBC561L;

    /** pi / 2 with 62 bits after the point. */
    private static final long HALF_PI_FIXED = 0x6487ED5110B4611AL;

    private static final int SINE = 0;
    private static final int COSINE = 1;
    private static final int TANGENT = 2;

    private FloatTrigonometry() {}

    /** As {@link Math#sin}. */
    public static float sin(float x) {
        return Binary32.flipSign(evaluate(SINE, Math.abs(x)), Float.floatToRawIntBits(x));
    }

    /** As {@link Math#cos}. */
    public static float cos(float x) {
        return evaluate(COSINE, Math.abs(x));
    }

    /** As {@link Math#tan}. */
    public static float tan(float x) {
        return Binary32.flipSign(evaluate(TANGENT, Math.abs(x)), Float.floatToRawIntBits(x));
    }

    /** As {@link Math#asin}. */
    public static float asin(float x) {
        float a = Math.abs(x);
        float angle = reducedArcsine(a);
        return Binary32.flipSign(
                a > 0.5f ? Math.fma(-2, angle, HALF_PI) + HALF_PI_LOW : angle, Float.floatToRawIntBits(x));
    }

    /** As {@link Math#acos}. */
    public static float acos(float x) {
        float a = Math.abs(x);
        float angle = Binary32.flipSign(reducedArcsine(a), Float.floatToRawIntBits(x));
        float quarters = a > 0.5f ? (x < 0 ? 2 : 0) : 1;
        return Math.fma(quarters, HALF_PI, Math.fma(a > 0.5f ? 2 : -1, angle, quarters * HALF_PI_LOW));
    }

    /** As {@link Math#atan}. */
    public static float atan(float x) {
        float a = Math.abs(x);
        float inverse = 1 / a;
        float angle = arctangent(a > 1 ? inverse : a);
        return Binary32.flipSign(a > 1 ? HALF_PI + (HALF_PI_LOW - angle) : angle, Float.floatToRawIntBits(x));
    }

    /** As {@link Math#atan2}. */
    public static float atan2(float y, float x) {
        float across = Math.abs(x);
        float up = Math.abs(y);
        boolean steep = up > across;
        float ratio = (steep ? across : up) / (steep ? up : across);
        // Two zeros or two infinities have no quotient.
        float even = up == 0 ? 0 : 1;
        float angle = arctangent(up == across ? even : ratio);
        int left = Float.floatToRawIntBits(x);
        float quarters = steep ? 1 : left < 0 ? 2 : 0;
        float turn = Binary32.flipSign(angle, steep ? ~left : left);
        return Binary32.flipSign(
                Math.fma(quarters, HALF_PI, Math.fma(quarters, HALF_PI_LOW, turn)), Float.floatToRawIntBits(y));
    }

    /** Reduces a to quadrant pi / 2 + r. It uses no double, which many GPUs lack. */
    private static float evaluate(int function, float a) {
        float kPlusRounder = Math.fma(a, TWO_OVER_PI, Binary32.ROUNDER);
        float k = kPlusRounder - Binary32.ROUNDER;
        int quadrant = Float.floatToRawIntBits(kPlusRounder);
        float r = Math.fma(k, -HALF_PI_LOWEST, Math.fma(k, -HALF_PI_LOW, Math.fma(k, -HALF_PI, a)));
        // An infinity or a NaN has made r a NaN already.
        if (a >= HUGE && a < Float.POSITIVE_INFINITY) {
            long quarters = quarterTurns(Float.floatToRawIntBits(a));
            quadrant = (int) ((quarters + (1L << 61)) >>> 62);
            r = (float) Math.multiplyHigh(quarters << 2, HALF_PI_FIXED) * 0x1p-62f;
        }
        return function == TANGENT ? tangent(quadrant, r) : sine(function == COSINE ? quadrant + 1 : quadrant, r);
    }

    /** A huge float times 2 / pi, modulo 4, with 62 bits after the point: the reduction of {@link Trigonometry}, cut short. */
    private static long quarterTurns(int bits) {
        long m = (bits & ((1 << Binary32.FRACTION_BITS) - 1)) | (1 << Binary32.FRACTION_BITS);
        int start = (bits >>> Binary32.FRACTION_BITS) - Binary32.BIAS - Binary32.FRACTION_BITS + 62;
        long first = start < 64 ? 0 : start < 128 ? DIGITS_1 : DIGITS_2;
        long second = start < 64 ? DIGITS_1 : start < 128 ? DIGITS_2 : DIGITS_3;
        long third = start < 64 ? DIGITS_2 : start < 128 ? DIGITS_3 : DIGITS_4;
        return m * Trigonometry.window(first, second, start)
                + ((m * (Trigonometry.window(second, third, start) >>> 32)) >>> 32);
    }

    private static float tangent(int quadrant, float r) {
        float z = r * r;
        // tan r = r + r z p(z) for r up to 0.79 in size, with error 2^-29.3.
        float square = z * z;
        float p = Math.fma(0x1.24c1e4p-8f, square, Math.fma(-0x1.7ede1p-14f, z, 0x1.67a68ap-7f));
        p = Math.fma(p, square, Math.fma(0x1.5bd264p-6f, z, 0x1.baf0d8p-5f));
        p = Math.fma(p, square, Math.fma(0x1.110d1ap-3f, z, 0x1.555562p-2f));
        float tangent = Math.fma(r, z * p, r);
        float cotangent = -1 / tangent;
        return (quadrant & 1) == 0 ? tangent : cotangent;
    }

    /** sin(quadrant pi / 2 + r). Lanes differ in their quadrants, so both polynomials run and one is chosen. */
    private static float sine(int quadrant, float r) {
        float z = r * r;
        // sin r = r + r z p(z) for r up to 0.79 in size, with error 2^-27.8.
        float p = Math.fma(-0x1.991bf4p-13f, z, 0x1.1106c6p-7f);
        p = Math.fma(p, z, -0x1.555544p-3f);
        float sine = Math.fma(r, z * p, r);
        float cosine = cosine(z);
        return Binary32.flipSign((quadrant & 1) == 0 ? sine : cosine, quadrant << 30);
    }

    private static float cosine(float z) {
        // cos r = 1 + z p(z) for r up to 0.79 in size, with error 2^-32.9.
        float p = Math.fma(0x1.99e336p-16f, z, -0x1.6c0c1ep-10f);
        p = Math.fma(p, z, 0x1.55554ap-5f);
        p = Math.fma(p, z, -0x1p-1f);
        return Math.fma(p, z, 1);
    }

    /** asin a up to a = 0.5, and beyond that half of acos a. */
    private static float reducedArcsine(float a) {
        float z = a > 0.5f ? Math.fma(a, -0.5f, 0.5f) : a * a;
        float root = Binary32.sqrt(z);
        float s = a > 0.5f ? root : a;
        // asin s = s + s z p(z) for s up to 0.5, with error 2^-27.6.
        float p = Math.fma(0x1.595c6p-5f, z, 0x1.8c3e5p-6f);
        p = Math.fma(p, z, 0x1.747bb8p-5f);
        p = Math.fma(p, z, 0x1.330204p-4f);
        p = Math.fma(p, z, 0x1.5555c8p-3f);
        return Math.fma(s, z * p, s);
    }

    private static float arctangent(float t) {
        float z = t * t;
        // atan t = t + t z p(z) for t up to 1, with error 2^-25.8.
        float square = z * z;
        float p = Math.fma(
                Math.fma(0x1.7ec704p-9f, z, -0x1.0c262ap-6f), square, Math.fma(0x1.61f8bcp-5f, z, -0x1.355464p-4f));
        p = Math.fma(p, square, Math.fma(0x1.b4dffep-4f, z, -0x1.230ab2p-3f));
        p = Math.fma(p, square, Math.fma(0x1.9978eep-3f, z, -0x1.5554dcp-2f));
        return Math.fma(t, z * p, t);
    }
}
