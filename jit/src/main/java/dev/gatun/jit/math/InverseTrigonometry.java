package dev.gatun.jit.math;

/**
 * The arc sine, arc cosine and arc tangent.
 *
 * <p>Each result is a multiple of pi / 4 plus or minus an odd series in an argument of at most 1/2, summed with one
 * rounding that matters. Ranges are chosen by selection, so lanes do not diverge.
 */
public final class InverseTrigonometry {
    private static final double QUARTER_PI = Trigonometry.HALF_PI / 2;
    private static final double QUARTER_PI_LOW = Trigonometry.HALF_PI_LOW / 2;

    private InverseTrigonometry() {}

    /** As {@link Math#asin}. */
    public static double asin(double x) {
        double size = Math.abs(x);
        boolean outer = size > 0.5;
        return Math.copySign(plusArcSine(outer ? 2 : 0, outer ? -2 : 1, size), x);
    }

    /** As {@link Math#acos}. */
    public static double acos(double x) {
        double size = Math.abs(x);
        boolean outer = size > 0.5;
        double octants = outer ? (x < 0 ? 4 : 0) : 2;
        double factor = outer ? 2 : -1;
        return plusArcSine(octants, x < 0 ? -factor : factor, size);
    }

    /** As {@link Math#atan}. */
    public static double atan(double x) {
        return Math.copySign(plusArcTangent(0, 1, Math.abs(x)), x);
    }

    /** As {@link Math#atan2}. Rounding the slope first costs up to one ulp, and keeps the result monotonic. */
    public static double atan2(double y, double x) {
        double rise = Math.abs(y);
        double run = Math.abs(x);
        // Two zeros count as a slope of 0, and two infinities as a slope of 1.
        double slope = rise == run ? (rise == 0 ? 0 : 1) : rise / run;
        double direction = Math.copySign(1, x);
        return Math.copySign(plusArcTangent(Math.fma(-2, direction, 2), direction, slope), y);
    }

    /**
     * octants pi / 4 + factor asin s. Up to 1/2, s is x. Beyond, it is sqrt((1 - x) / 2), for which acos x = 2 asin s.
     */
    private static double plusArcSine(double octants, double factor, double x) {
        boolean outer = x > 0.5;
        double z = outer ? Math.fma(-0.5, x, 0.5) : x * x;
        double root = Math.sqrt(z);
        double s = outer ? root : x;
        // MIN_NORMAL changes no root but zero.
        double rootError = Math.fma(-root, root, z) / (root + Double.MIN_NORMAL);
        // The error of the root is half that, and the slope of asin is 1 + z / 2 + ...
        double correction = outer ? rootError * Math.fma(0.25, z, 0.5) : 0;
        // asin s = s + s z p(z) for z in [0, 0.25], with error 2^-59.9.
        double p = Math.fma(0x1.0b4329da30dc5p-5, z, -0x1.57f204aaf4eccp-6);
        p = Math.fma(p, z, 0x1.639454d917c62p-6);
        p = Math.fma(p, z, 0x1.e61036aa839f9p-9);
        p = Math.fma(p, z, 0x1.613ac9612e61ep-7);
        p = Math.fma(p, z, 0x1.7585d9a70bf72p-7);
        p = Math.fma(p, z, 0x1.ca1f83c7de521p-7);
        p = Math.fma(p, z, 0x1.1c49f0c1a1164p-6);
        p = Math.fma(p, z, 0x1.6e8bdedade93cp-6);
        p = Math.fma(p, z, 0x1.f1c71a9520363p-6);
        p = Math.fma(p, z, 0x1.6db6db7212001p-5);
        p = Math.fma(p, z, 0x1.333333332e137p-4);
        p = Math.fma(p, z, 0x1.5555555555577p-3);
        return sum(octants, factor, s, Math.fma(s * z, p, correction));
    }

    /** octants pi / 4 + sign atan x, by atan x = pi / 4 + atan((x - 1) / (x + 1)) = pi / 2 + atan(-1 / x). */
    private static double plusArcTangent(double octants, double sign, double x) {
        boolean flat = x < 0.5;
        boolean steep = x > 2;
        // Beyond 2^60 the result no longer changes, and an infinity would make the residual a NaN.
        double finite = x > 0x1p60 ? 0x1p60 : x;
        double dividend = flat ? x : steep ? -1 : x - 1;
        double divisor = flat ? 1 : steep ? finite : x + 1;
        double divisorLow = flat ? 0 : steep ? 0 : x - (divisor - 1);
        double turn = flat ? 0 : steep ? 2 : 1;
        double inverse = 1 / divisor;
        double t = dividend * inverse;
        double tLow = Math.fma(-t, divisorLow, Math.fma(-t, divisor, dividend)) * inverse;
        double z = t * t;
        // atan t = t + t z p(z) for z in [0, 0.25], with error 2^-62.0.
        double p = Math.fma(-0x1.12433401f5523p-7, z, 0x1.83adcd73428fap-6);
        p = Math.fma(p, z, -0x1.301ee174cbd67p-5);
        p = Math.fma(p, z, 0x1.77fccf6080b17p-5);
        p = Math.fma(p, z, -0x1.ac72da7ffb5d1p-5);
        p = Math.fma(p, z, 0x1.e182deacb2fbbp-5);
        p = Math.fma(p, z, -0x1.110c718d861eep-4);
        p = Math.fma(p, z, 0x1.3b1360b91facfp-4);
        p = Math.fma(p, z, -0x1.745d138fc47dep-4);
        p = Math.fma(p, z, 0x1.c71c71aaf3a10p-4);
        p = Math.fma(p, z, -0x1.24924924536dep-3);
        p = Math.fma(p, z, 0x1.99999999990d7p-3);
        p = Math.fma(p, z, -0x1.5555555555552p-2);
        return sum(Math.fma(sign, turn, octants), sign, t, Math.fma(t * z, p, Math.fma(-z, tLow, tLow)));
    }

    /** octants pi / 4 + factor (head + tail). {@code QUARTER_PI} ends in three zero bits, so base is exact. */
    private static double sum(double octants, double factor, double head, double tail) {
        double base = octants * QUARTER_PI;
        double sum = Math.fma(factor, head, base);
        double sumLow = Math.fma(factor, head, base - sum);
        return sum + Math.fma(factor, tail, Math.fma(octants, QUARTER_PI_LOW, sumLow));
    }
}
