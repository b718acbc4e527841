package dev.gatun.jit.math;

/** The exponentials in single precision, and the functions that are built on them. */
public final class FloatExponentials {
    private static final float LOG2_E = 0x1.715476p0f;
    static final float LN_2 = 0x1.62e43p-1f;
    static final float LN_2_LOW = -0x1.05c61p-29f;

    /** Rounds to k, and leaves in the low bits the sum of two biased exponents whose powers multiply to 2^k. */
    private static final float SPLITTER = Binary32.ROUNDER + 2 * Binary32.BIAS;

    private FloatExponentials() {}

    /** As {@link Math#exp}. */
    public static float exp(float x) {
        // Many processors are slow to underflow, so a result that is surely zero is not computed.
        boolean zero = x < -104;
        float capped = x > 89 ? 89 : x;
        return expWithinRange(zero ? 0 : capped, zero);
    }

    /** Two to a power. */
    public static float exp2(float x) {
        boolean zero = x < -151;
        float capped = x > 128 ? 128 : x;
        float within = zero ? 0 : capped;
        float split = within + SPLITTER;
        float r = within - (split - SPLITTER);
        // 2^r = 1 + r p(r) for r in [-0.5, 0.5], with error 2^-28.3.
        float p = Math.fma(0x1.416b5p-13f, r, 0x1.5f082ep-10f);
        p = Math.fma(p, r, 0x1.3b2dep-7f);
        p = Math.fma(p, r, 0x1.c6af7cp-5f);
        p = Math.fma(p, r, 0x1.ebfbdcp-3f);
        p = Math.fma(p, r, 0x1.62e43p-1f);
        return scale(Math.fma(p, r, 1), split, zero);
    }

    /** As {@link Math#expm1}. */
    public static float expm1(float x) {
        float capped = x > 89 ? 89 : x;
        float within = x < -18 ? -18 : capped;
        float rounder = Binary32.ROUNDER + (Binary32.BIAS - 1);
        float kPlusRounder = Math.fma(within, LOG2_E, rounder);
        float k = kPlusRounder - rounder;
        float r = Math.fma(k, -LN_2_LOW, Math.fma(k, -LN_2, within));
        // e^r - 1 = r + r^2 p(r) for r in [-0.3467, 0.3467], with error 2^-31.1.
        float p = Math.fma(0x1.9e730ap-13f, r, 0x1.6d3a44p-10f);
        p = Math.fma(p, r, 0x1.1112d8p-7f);
        p = Math.fma(p, r, 0x1.5554f8p-5f);
        p = Math.fma(p, r, 0x1.555554p-3f);
        p = Math.fma(p, r, 0x1p-1f);
        // 2^k itself may overflow where the result does not.
        float half = Binary32.powerOfTwo(Float.floatToRawIntBits(kPlusRounder));
        float result = 2 * Math.fma(half, Math.fma(r * r, p, r), half - 0.5f);
        return Math.abs(x) < 0x1p-25f ? x : result;
    }

    /** As {@link Math#tanh}. */
    public static float tanh(float x) {
        float a = Math.abs(x);
        float z = a * a;
        // tanh a = a + a z p(z) for a up to 0.625, with error 2^-27.7.
        float p = Math.fma(-0x1.750ce2p-8f, z, 0x1.51f8cep-6f);
        p = Math.fma(p, z, -0x1.b835a4p-5f);
        p = Math.fma(p, z, 0x1.1106f6p-3f);
        p = Math.fma(p, z, -0x1.555532p-2f);
        float small = Math.fma(a, z * p, a);
        float large = 1 - 2 / (expWithinRange(2 * (a > 10 ? 10 : a), false) + 1);
        return Binary32.flipSign(a < 0.625f ? small : large, Float.floatToRawIntBits(x));
    }

    /** The error function. */
    public static float erf(float x) {
        float a = Math.abs(x);
        float small = smallErf(a);
        float large = largeErf(a > 4 ? 4 : a);
        return Binary32.flipSign(a < 1 ? small : large, Float.floatToRawIntBits(x));
    }

    private static float smallErf(float a) {
        float z = a * a;
        // erf a = a + a p(z) for a up to 1, with error 2^-29.4.
        float p = Math.fma(0x1.4771fcp-14f, z, -0x1.a3515ep-11f);
        p = Math.fma(p, z, 0x1.53f224p-8f);
        p = Math.fma(p, z, -0x1.b7f71ap-6f);
        p = Math.fma(p, z, 0x1.ce2ce6p-4f);
        p = Math.fma(p, z, -0x1.81273ep-2f);
        p = Math.fma(p, z, 0x1.06eba8p-3f);
        return Math.fma(p, a, a);
    }

    private static float largeErf(float a) {
        // erf a = 1 - exp(a p(a) - a) for a in [1, 4], with error 2^-31.3.
        float p = Math.fma(-0x1.d4777p-17f, a, 0x1.6f9cf2p-12f);
        p = Math.fma(p, a, -0x1.ec7f08p-9f);
        p = Math.fma(p, a, 0x1.896158p-6f);
        p = Math.fma(p, a, -0x1.b459aep-4f);
        p = Math.fma(p, a, -0x1.451abap-1f);
        p = Math.fma(p, a, -0x1.0790e6p-3f);
        return 1 - expWithinRange(Math.fma(p, a, -a), false);
    }

    private static float expWithinRange(float x, boolean zero) {
        float split = Math.fma(x, LOG2_E, SPLITTER);
        float k = split - SPLITTER;
        float r = Math.fma(k, -LN_2_LOW, Math.fma(k, -LN_2, x));
        // e^r = 1 + r + r^2 p(r) for r in [-0.3467, 0.3467], with error 2^-28.3.
        float square = r * r;
        float p = Math.fma(0x1.6a4d72p-10f, square, Math.fma(0x1.12398ap-7f, r, 0x1.5558bp-5f));
        p = Math.fma(p, square, Math.fma(0x1.555492p-3f, r, 0x1.fffffcp-2f));
        return scale(Math.fma(Math.fma(p, r, 1), r, 1), split, zero);
    }

    /** x 2^k for x near 1, given {@code k + SPLITTER}, rounded once where it underflows. */
    private static float scale(float x, float split, boolean zero) {
        int both = Float.floatToRawIntBits(split);
        int first = both >> 1;
        float second = Binary32.powerOfTwo(both - first);
        return x * Binary32.powerOfTwo(first) * (zero ? 0 : second);
    }
}
