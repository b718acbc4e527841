package dev.gatun.jit.math;

/** The logarithms and the power in single precision. An argument is reduced to 2^k (1 + f), within a factor of sqrt 2. */
public final class FloatLogarithms {
    private static final int ROOT_HALF_BITS = 0x3F3504F3;
    private static final long WIDE_ROOT_HALF_BITS = 0x3FE6A09E667F3BCDL;
    private static final float LOG2_E = 0x1.715476p0f;
    private static final float LOG2_E_LOW = 0x1.4ae0cp-26f;
    private static final float LOG10_E = 0x1.bcb7b2p-2f;
    private static final float LOG10_E_LOW = -0x1.5b235ep-27f;
    private static final float LOG10_2 = 0x1.344136p-2f;
    private static final float LOG10_2_LOW = -0x1.ec10cp-27f;

    /** Stands for e among the bases. */
    private static final int NATURAL = 0;

    private FloatLogarithms() {}

    /** As {@link Math#log}. */
    public static float log(float x) {
        return logarithm(NATURAL, x, 0);
    }

    /** The logarithm to base two. */
    public static float log2(float x) {
        return logarithm(2, x, 0);
    }

    /** As {@link Math#log10}. */
    public static float log10(float x) {
        return logarithm(10, x, 0);
    }

    /** As {@link Math#log1p}. */
    public static float log1p(float x) {
        float sum = 1 + x;
        float result = logarithm(NATURAL, sum, (x - (sum - 1)) / sum);
        return Math.abs(x) < 0x1p-25f ? x : result;
    }

    /**
     * As {@link Math#pow}. The logarithm needs 8 more bits than a float has, and doubles cost no more than pairs of floats.
     */
    public static float pow(float x, float y) {
        double t = y * wideLog2(Math.abs(x));
        t = t > 200 ? 200 : t;
        t = t < -200 ? -200 : t;
        double k = (t + Binary64.ROUNDER) - Binary64.ROUNDER;
        double r = t - k;
        // 2^r = 1 + r p(r) for r in [-0.5, 0.5], with error 2^-34.3.
        double square = r * r;
        double p = Math.fma(0x1.fde5fcb29e719p-17, square, Math.fma(0x1.445c84134c38fp-13, r, 0x1.5d8a85ffe7f06p-10));
        p = Math.fma(p, square, Math.fma(0x1.3b29f39d363c7p-7, r, 0x1.c6b08ac06a98fp-5));
        p = Math.fma(p, square, Math.fma(0x1.ebfbe07787466p-3, r, 0x1.62e42ff0e192ap-1));
        float result = (float) (Math.fma(p, r, 1) * Binary64.powerOfTwo(k));
        if (Float.floatToRawIntBits(x) < 0) {
            boolean whole = (float) Math.rint(y) == y;
            boolean odd = whole && (float) Math.rint(0.5f * y) != 0.5f * y;
            boolean undefined = !whole && x < 0 && x > Float.NEGATIVE_INFINITY;
            result = undefined ? Float.NaN : odd ? -result : result;
        }
        return y == 0 ? 1 : result;
    }

    private static double wideLog2(float x) {
        long bits = Double.doubleToRawLongBits(x) + (Binary64.ONE_BITS - WIDE_ROOT_HALF_BITS);
        double m = Double.longBitsToDouble((bits & Binary64.FRACTION_MASK) + WIDE_ROOT_HALF_BITS);
        double s = (m - 1) / (m + 1);
        double z = s * s;
        // log2 m = s p(z) for s up to 0.1716 in size, with error 2^-37.8.
        double square = z * z;
        double p = Math.fma(0x1.5cec4c958ef78p-2, square, Math.fma(0x1.a58d4f26f2623p-2, z, 0x1.2777806b3e85dp-1));
        p = Math.fma(p, square, Math.fma(0x1.ec709d1211497p-1, z, 0x1.71547652beea4p1));
        double result = Math.fma(s, p, Binary64.exponent(bits));
        float special = special(x);
        return x > 0 && x < Float.POSITIVE_INFINITY ? result : special;
    }

    /** The correction is added to a finite natural logarithm. Inlining folds the choice of base away. */
    private static float logarithm(int base, float x, float correction) {
        float result = ofNormal(base, x, 0, correction);
        if (!Binary32.isPositiveNormal(x)) {
            float subnormal = ofNormal(base, x * 0x1p23f, -23, correction);
            float special = special(x);
            result = x > 0 && x < Float.MIN_NORMAL ? subnormal : special;
        }
        return result;
    }

    private static float special(float x) {
        return x == 0 ? Float.NEGATIVE_INFINITY : x < 0 ? Float.NaN : x;
    }

    /** The logarithm of x 2^shift. */
    private static float ofNormal(int base, float x, int shift, float correction) {
        int bits = Float.floatToRawIntBits(x) - ROOT_HALF_BITS;
        float k = (float) ((bits >> Binary32.FRACTION_BITS) + shift);
        float f = Float.intBitsToFloat((bits & ((1 << Binary32.FRACTION_BITS) - 1)) + ROOT_HALF_BITS) - 1;
        // log(1 + f) = f + f^2 p(f) for f in [-0.2929, 0.4143], with error 2^-27.8.
        float square = f * f;
        float p = Math.fma(
                Math.fma(-0x1.3845eep-4f, f, 0x1.087572p-3f), square, Math.fma(-0x1.0f49acp-3f, f, 0x1.226cp-3f));
        p = Math.fma(p, square, Math.fma(-0x1.54249ap-3f, f, 0x1.99a424p-3f));
        p = Math.fma(p, square, Math.fma(-0x1.000436p-2f, f, 0x1.55555p-2f));
        p = Math.fma(p, f, -0x1.fffff8p-2f);
        if (base == NATURAL) {
            return Math.fma(
                    k,
                    FloatExponentials.LN_2,
                    correction == 0 ? Math.fma(f * p, f, f) : f + Math.fma(f * p, f, correction));
        }
        if (base == 2) {
            return k + Math.fma(f, LOG2_E, f * Math.fma(f * p, LOG2_E, LOG2_E_LOW));
        }
        float tail = Math.fma(f, Math.fma(f * p, LOG10_E, LOG10_E_LOW), k * LOG10_2_LOW);
        return Math.fma(k, LOG10_2, Math.fma(f, LOG10_E, tail));
    }
}
