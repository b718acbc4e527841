package dev.gatun.jit.math;

/**
 * The logarithms.
 *
 * <p>With x = 2^k (1 + f) and 1 + f in [sqrt(1/2), sqrt(2)), ln x = k ln 2 + ln(1 + f), and ln(1 + f) = 2 atanh s for
 * s = f / (2 + f), which is at most 0.1716 in size. Since 2 s = f - f^2 / 2 + s f^2 / 2, the rounded quotient s enters
 * only terms of the third order.
 */
public final class Logarithms {
    private static final long SQRT_HALF_BITS = 0x3FE6A09E667F3BCDL;
    private static final double LOG10_E = 0x1.bcb7b1526e50ep-2;
    private static final double LOG10_E_LOW = 0x1.95355baaafad3p-57;
    private static final double LOG10_2 = 0x1.34413509f79ffp-2;
    private static final double LOG10_2_LOW = -0x1.9dc1da994fd21p-59;

    private Logarithms() {}

    /** As {@link Math#log}. */
    public static double log(double x) {
        double k = power(x);
        double f = fraction(x);
        if (!Binary64.isPositiveNormal(x)) {
            if (!Binary64.isPositiveFinite(x)) {
                return limit(x);
            }
            k = subnormalPower(x);
            f = fraction(x * Binary64.SUBNORMAL_SCALE);
        }
        return Math.fma(k, Exponentials.LN2, f + logBeyondLinear(f, k * Exponentials.LN2_LOW));
    }

    /** As {@link Math#log10}. */
    public static double log10(double x) {
        double k = power(x);
        double f = fraction(x);
        if (!Binary64.isPositiveNormal(x)) {
            if (!Binary64.isPositiveFinite(x)) {
                return limit(x);
            }
            k = subnormalPower(x);
            f = fraction(x * Binary64.SUBNORMAL_SCALE);
        }
        double rest = logBeyondLinear(f, 0);
        double ln = f + rest;
        double lnLow = (f - ln) + rest;
        double part = ln * LOG10_E;
        double partLow = Math.fma(lnLow, LOG10_E, Math.fma(ln, LOG10_E_LOW, Math.fma(ln, LOG10_E, -part)));
        double whole = k * LOG10_2;
        double wholeLow = Math.fma(k, LOG10_2_LOW, Math.fma(k, LOG10_2, -whole));
        double sum = whole + part;
        return sum + (((whole - sum) + part) + (wholeLow + partLow));
    }

    /** As {@link Math#log1p}. */
    public static double log1p(double x) {
        double sum = 1 + x;
        if (!Binary64.isPositiveNormal(sum)) {
            return limit(sum);
        }
        double sumLow = x > 1 ? (x - sum) + 1 : (1 - sum) + x;
        double k = power(sum);
        // Where k is 0, x itself is the exact fraction. Elsewhere ln(sum + sumLow) = ln(sum) + sumLow / sum.
        double f = k == 0 ? x : fraction(sum);
        double correction = k == 0 ? 0 : sumLow / sum;
        double rest = logBeyondLinear(f, Math.fma(k, Exponentials.LN2_LOW, correction));
        return Math.copySign(Math.fma(k, Exponentials.LN2, f + rest), x);
    }

    /** The k of a positive normal x. */
    static double power(double x) {
        return Binary64.exponent(centred(x));
    }

    /** The k of a positive subnormal x. */
    static double subnormalPower(double x) {
        return power(x * Binary64.SUBNORMAL_SCALE) - Binary64.SUBNORMAL_SHIFT;
    }

    /** The f of a positive normal x, exactly. */
    static double fraction(double x) {
        return Double.longBitsToDouble((centred(x) & Binary64.FRACTION_MASK) + SQRT_HALF_BITS) - 1;
    }

    /** The bits of x, offset so that the exponent steps at sqrt(2) instead of at 2. */
    private static long centred(double x) {
        return Double.doubleToRawLongBits(x) + (Binary64.ONE_BITS - SQRT_HALF_BITS);
    }

    /** The logarithm of anything but a positive finite number. */
    private static double limit(double x) {
        return x == 0 ? Double.NEGATIVE_INFINITY : x > 0 ? x : Double.NaN;
    }

    /** ln(1 + f) - f + addend, for a tiny addend. */
    private static double logBeyondLinear(double f, double addend) {
        double s = f / (2 + f);
        double z = s * s;
        // 2 atanh s = 2 s + s z p(z) for z in [0, 0.02944], with error 2^-59.5.
        double p = Math.fma(0x1.2f040a2cf6514p-3, z, 0x1.39a1e23de4f60p-3);
        p = Math.fma(p, z, 0x1.74663d1faa780p-3);
        p = Math.fma(p, z, 0x1.c71c5213a7716p-3);
        p = Math.fma(p, z, 0x1.24924941e1c7ap-2);
        p = Math.fma(p, z, 0x1.999999997ff17p-2);
        p = Math.fma(p, z, 0x1.5555555555592p-1);
        double half = 0.5 * f;
        return Math.fma(-half, f, Math.fma(s, Math.fma(half, f, z * p), addend));
    }
}
