package dev.gatun.jit.math;

/** The circular functions and their inverses in single precision. */
public final class FloatTrigonometry {
    private static final float HALF_PI = 0x1.921fb6p0f;
    private static final float HALF_PI_LOW = -0x1.777a5cp-25f;
    private static final float HALF_PI_LOWEST = -0x1.ee59dap-50f;
    private static final float TWO_OVER_PI = 0x1.45f306p-1f;

    /** Below this, three parts of pi / 2 reduce an argument well enough. The rest go through double precision. */
    private static final float HUGE = 0x1p15f;

    private FloatTrigonometry() {}

    /** As {@link Math#sin}. */
    public static float sin(float x) {
        float a = Math.abs(x);
        float result = Binary32.flipSign(sine(a, 0), Float.floatToRawIntBits(x));
        return a >= HUGE ? (float) Trigonometry.sin(x) : result;
    }

    /** As {@link Math#cos}. */
    public static float cos(float x) {
        float a = Math.abs(x);
        float result = sine(a, 1);
        return a >= HUGE ? (float) Trigonometry.cos(x) : result;
    }

    /** As {@link Math#tan}. */
    public static float tan(float x) {
        float a = Math.abs(x);

        float kPlusRounder = Math.fma(a, TWO_OVER_PI, Binary32.ROUNDER);
        float r = reduce(a, kPlusRounder);
        float z = r * r;
        // tan r = r + r z p(z) for r up to 0.79 in size, with error 2^-29.3.
        float square = z * z;
        float p = Math.fma(0x1.24c1e4p-8f, square, Math.fma(-0x1.7ede1p-14f, z, 0x1.67a68ap-7f));
        p = Math.fma(p, square, Math.fma(0x1.5bd264p-6f, z, 0x1.baf0d8p-5f));
        p = Math.fma(p, square, Math.fma(0x1.110d1ap-3f, z, 0x1.555562p-2f));
        float tangent = Math.fma(r, z * p, r);
        float cotangent = -1 / tangent;
        float result = Binary32.flipSign(
                (Float.floatToRawIntBits(kPlusRounder) & 1) == 0 ? tangent : cotangent, Float.floatToRawIntBits(x));
        return a >= HUGE ? (float) Trigonometry.tan(x) : result;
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

    /** sin(a + quarters pi / 2). Lanes differ in their quadrants, so both polynomials run and one is chosen. */
    private static float sine(float a, int quarters) {
        float kPlusRounder = Math.fma(a, TWO_OVER_PI, Binary32.ROUNDER);
        int quadrant = Float.floatToRawIntBits(kPlusRounder) + quarters;
        float r = reduce(a, kPlusRounder);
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

    private static float reduce(float a, float kPlusRounder) {
        float k = kPlusRounder - Binary32.ROUNDER;
        return Math.fma(k, -HALF_PI_LOWEST, Math.fma(k, -HALF_PI_LOW, Math.fma(k, -HALF_PI, a)));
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
