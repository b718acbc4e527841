package dev.gatun.jit.math;

/**
 * The exponential and the hyperbolic functions.
 *
 * <p>With k the integer nearest x / ln 2, e^x = 2^k e^r, where r = x - k ln 2 is at most 0.3466 in size. One fused
 * multiply-add gives {@code x - k * LN2} exactly, and {@code k * LN2_LOW} is carried beside it.
 */
public final class Exponentials {
    static final double LN2 = 0x1.62e42fefa39efp-1;
    static final double LN2_LOW = 0x1.abc9e3b39803fp-56;
    private static final double LOG2_E = 0x1.71547652b82fep0;

    /** Up to this size of x, e^x is a normal number. */
    private static final double NORMAL_LIMIT = 708;

    /** From this size of x on, every function here has overflowed or reached its limit. */
    private static final double SATURATION = 750;

    private Exponentials() {}

    /** As {@link Math#exp}. */
    public static double exp(double x) {
        double kPlusRounder = Math.fma(x, LOG2_E, Binary64.ROUNDER);
        double k = kPlusRounder - Binary64.ROUNDER;
        double reduced = reducedExp(x, k);
        if (Math.abs(x) < NORMAL_LIMIT) {
            return Binary64.scaleNormal(reduced, kPlusRounder);
        }
        return Math.abs(x) < SATURATION ? Binary64.scale(reduced, k) : saturated(x);
    }

    /** As {@link Math#expm1}. */
    public static double expm1(double x) {
        // Below -37.5 the result rounds to -1.
        return Math.copySign(scaledExpm1(x < -40 ? -40 : atMost(x, SATURATION), 0), x);
    }

    /** As {@link Math#sinh}. */
    public static double sinh(double x) {
        // With t = e^x - 1 and ratio = t / (t + 1), sinh x = t - ratio t / 2 = t / 2 + ratio / 2. Each form is used
        // where
        // its second term is small. Halving t first keeps the largest results finite.
        double size = Math.abs(x);
        double half = scaledExpm1(atMost(size, SATURATION), -1);
        double finite = atMost(half, 0x1p60);
        double ratio = finite / (finite + 0.5);
        double result = half < 0.5 ? Math.fma(-half, ratio, 2 * half) : Math.fma(0.5, ratio, half);
        return size < 0x1p-27 ? x : Math.copySign(result, x);
    }

    /** As {@link Math#cosh}. */
    public static double cosh(double x) {
        double size = atMost(Math.abs(x), SATURATION);
        double k = nearestPower(size);
        double half = Binary64.scale(reducedExp(size, k), k - 1);
        return half + 0.25 / half;
    }

    /** As {@link Math#tanh}. */
    public static double tanh(double x) {
        // With t = e^2x - 1, tanh x = t / (t + 2), which rounds to 1 from 19.1 on.
        double t = scaledExpm1(2 * atMost(Math.abs(x), 20), 0);
        double divisor = t + 2;
        double divisorLow = t > 2 ? (t - divisor) + 2 : (2 - divisor) + t;
        double inverse = 1 / divisor;
        double quotient = t * inverse;
        double residual = Math.fma(-quotient, divisorLow, Math.fma(-quotient, divisor, t));
        return Math.copySign(Math.fma(residual, inverse, quotient), x);
    }

    /**
     * e^(x + low), where x is the rounded value of that sum.
     *
     * <p>The argument can move in steps far smaller than the rounding errors made here, which would break
     * monotonicity. So it is first rounded to a grid whose steps outweigh them: half an ulp of x, and at most 2^-55.
     */
    static double expOfSum(double x, double low) {
        if (!(Math.abs(x) < SATURATION)) {
            return saturated(x);
        }
        double grid = Math.abs(x) < 0.25 ? 0.5 * x : 0.1875;
        double snapped = (low + grid) - grid;
        // A point halfway between two doubles is reached from both, and must be split the same way from each.
        double head = x + snapped;
        double k = nearestPower(head);
        double r = Math.fma(k, -LN2, head);
        double rLow = Math.fma(k, -LN2_LOW, (x - head) + snapped);
        return Binary64.scale(plusExpm1(1, 0, r, rLow), k);
    }

    /** What e^x is for NaN and beyond {@link #SATURATION}. */
    private static double saturated(double x) {
        return x < 0 ? 0 : x * Double.POSITIVE_INFINITY;
    }

    /** The smaller of the two, or NaN if x is; cheaper than {@code Math.min}, which must order zeros. */
    private static double atMost(double x, double limit) {
        return x > limit ? limit : x;
    }

    private static double nearestPower(double x) {
        return Math.fma(x, LOG2_E, Binary64.ROUNDER) - Binary64.ROUNDER;
    }

    /** e^x / 2^k. */
    private static double reducedExp(double x, double k) {
        double head = Math.fma(k, -LN2, x);
        double low = k * -LN2_LOW;
        double r = head + low;
        double z = r * r;
        // e^r = 1 + r + z p(r) on [-0.3466, 0.3466], with error 2^-57.9. Two chains halve the latency.
        double odd = Math.fma(0x1.ad9bed1b3e20bp-26, z, 0x1.71df1327b2d1fp-19);
        odd = Math.fma(odd, z, 0x1.a01a01328f9e8p-13);
        odd = Math.fma(odd, z, 0x1.1111111126351p-7);
        odd = Math.fma(odd, z, 0x1.5555555555500p-3);
        double even = Math.fma(0x1.28ae04c173b84p-22, z, 0x1.a019995646999p-16);
        even = Math.fma(even, z, 0x1.6c16c1847a189p-10);
        even = Math.fma(even, z, 0x1.55555555506b1p-5);
        double p = Math.fma(Math.fma(even, r, odd), r, 0x1.000000000000ap-1);
        return 1 + (head + Math.fma(z, p, low));
    }

    /** (e^x - 1) 2^shift for x in [-40, 750], as 2^(k + shift) ((1 - 2^-k) + (e^r - 1)). */
    private static double scaledExpm1(double x, double shift) {
        double k = nearestPower(x);
        double unit = Binary64.powerOfTwo(-atMost(k, 1000));
        double base = 1 - unit;
        double baseLow = k < 0 ? 1 - (base + unit) : (1 - base) - unit;
        return Binary64.scale(plusExpm1(base, baseLow, Math.fma(k, -LN2, x), k * -LN2_LOW), k + shift);
    }

    /** (base + baseLow) + (e^(r + rLow) - 1), for a base that is zero or larger than r, and rLow under 2^-40. */
    private static double plusExpm1(double base, double baseLow, double r, double rLow) {
        double z = r * r;
        // e^r - 1 = r + z / 2 + r z p(r) on [-0.3466, 0.3466], with error 2^-61.6.
        double odd = Math.fma(0x1.1f2ebdfda8c17p-29, z, 0x1.27e503875fadap-22);
        odd = Math.fma(odd, z, 0x1.a01a0196db068p-16);
        odd = Math.fma(odd, z, 0x1.6c16c16c188e1p-10);
        odd = Math.fma(odd, z, 0x1.5555555555553p-5);
        double even = Math.fma(0x1.af5e6029d5e62p-26, z, 0x1.71ddf87fecf70p-19);
        even = Math.fma(even, z, 0x1.a01a01afdb456p-13);
        even = Math.fma(even, z, 0x1.111111110f69fp-7);
        double cubic = r * z * Math.fma(Math.fma(even, r, odd), r, 0x1.5555555555559p-3);
        double slope = Math.fma(0.5, z, 1 + r) + cubic;
        double sum = base + r;
        double sumLow = ((base - sum) + r) + baseLow;
        return sum + Math.fma(0.5 * r, r, cubic + Math.fma(rLow, slope, sumLow));
    }
}
