package dev.gatun.jit.math;

/** General powers, the cube root and the hypotenuse. */
public final class Powers {
    private static final double TWO_THIRDS = 0x1.5555555555555p-1;
    private static final double TWO_THIRDS_LOW = 0x1.5555555555555p-55;
    private static final double TWO_FIFTHS = 0x1.999999999999ap-2;
    private static final double TWO_FIFTHS_LOW = -0x1.999999999999ap-56;

    private Powers() {}

    /** As {@link Math#pow}. Squares and square roots are correctly rounded, and cost little when y is a constant. */
    public static double pow(double x, double y) {
        if (y == 2) {
            return x * x;
        }
        if (y == 0.5) {
            return x == Double.NEGATIVE_INFINITY ? Double.POSITIVE_INFINITY : Math.abs(Math.sqrt(x));
        }
        double size = Math.abs(x);
        double k = Logarithms.power(size);
        double f = Logarithms.fraction(size);
        long sign = 0;
        if (!Binary64.isPositiveNormal(x)) {
            boolean whole = Math.rint(y) == y;
            boolean odd = whole && Math.rint(0.5 * y) != 0.5 * y;
            sign = odd ? Double.doubleToRawLongBits(x) : 0;
            if (!Binary64.isPositiveFinite(size)) {
                return Binary64.flipSign(y == 0 ? 1 : y > 0 ? size : y < 0 ? 1 / size : y, sign);
            }
            if (x < 0 && !whole) {
                return Double.NaN;
            }
            if (size < Double.MIN_NORMAL) {
                k = Logarithms.subnormalPower(size);
                f = Logarithms.fraction(size * Binary64.SUBNORMAL_SCALE);
            }
        }
        return Binary64.flipSign(positivePow(k, f, y), sign);
    }

    /** As {@link Math#cbrt}. */
    public static double cbrt(double x) {
        double size = Math.abs(x);
        boolean subnormal = size < Double.MIN_NORMAL;
        double normal = subnormal ? size * Binary64.SUBNORMAL_SCALE : size;
        // normal = 8^k m, with m in [0.5, 4).
        double exponent = Binary64.exponent(Double.doubleToRawLongBits(normal));
        double k = Math.fma(exponent, 1.0 / 3, Binary64.ROUNDER) - Binary64.ROUNDER;
        double m = Binary64.scaleNormal(normal, Math.fma(k, -3, Binary64.ROUNDER));
        // m^(-1/3) on [0.5, 4], with error 2^-9.6.
        double guess = Math.fma(0x1.667d5dcd71650p-9, m, -0x1.5a465ff3ed049p-5);
        guess = Math.fma(guess, m, 0x1.10ecb51934e20p-2);
        guess = Math.fma(guess, m, -0x1.c5af92b6c5564p-1);
        guess = Math.fma(guess, m, 0x1.afc120f058144p0);
        guess = Math.fma(guess, m, -0x1.ebde51ad91431p0);
        guess = Math.fma(guess, m, 0x1.e487f3aa5469ap0);
        // Four terms of the series of (1 - e)^(-1/3) bring that to 2^-34.
        double e = Math.fma(-m * guess, guess * guess, 1);
        double inverse = Math.fma(guess * e, Math.fma(Math.fma(14.0 / 81, e, 2.0 / 9), e, 1.0 / 3), guess);
        // One step of Newton's method, from a residual in twice the precision, leaves only the last rounding.
        double inverseSquare = inverse * inverse;
        double root = m * inverseSquare;
        double square = root * root;
        double residual = Math.fma(-root, Math.fma(root, root, -square), Math.fma(-root, square, m));
        root = Math.fma(residual, inverseSquare * (1.0 / 3), root);
        double result = root * Binary64.powerOfTwo(subnormal ? k - Binary64.SUBNORMAL_SHIFT / 3 : k);
        return Binary64.isPositiveFinite(size) ? Math.copySign(result, x) : x;
    }

    /** As {@link Math#hypot}. Every step is monotonic in both sides, so the whole is. */
    public static double hypot(double x, double y) {
        double a = Math.abs(x);
        double b = Math.abs(y);
        double longer = a > b ? a : b;
        double shorter = a > b ? b : a;
        double scale = 1;
        double unscale = 1;
        if (!(longer > 0x1p-400 && longer < 0x1p400)) {
            if (a == Double.POSITIVE_INFINITY || b == Double.POSITIVE_INFINITY) {
                return Double.POSITIVE_INFINITY;
            }
            scale = longer > 1 ? 0x1p-700 : 0x1p700;
            unscale = longer > 1 ? 0x1p700 : 0x1p-700;
        }
        longer *= scale;
        shorter *= scale;
        return Math.sqrt(Math.fma(longer, longer, shorter * shorter)) * unscale;
    }

    /**
     * x^y for x = 2^k (1 + f), as e^(y ln x). The product reaches 745 before the result leaves the range of doubles, so
     * the logarithm is taken to about 68 bits, by the series of {@link Logarithms} with its first terms in two parts.
     */
    private static double positivePow(double k, double f, double y) {
        double inverse = 1 / (2 + f);
        double s = f * inverse;
        double sLow = Math.fma(-s, f, Math.fma(-2, s, f)) * inverse;
        double z = s * s;
        double zLow = Math.fma(s, s, -z);
        double cube = s * z;
        double cubeLow = Math.fma(s, zLow, Math.fma(s, z, -cube));

        // 2 atanh s = 2 s + s z (2/3 + z (2/5 + z p(z))) for z in [0, 0.02944], with error 2^-72.8.
        double p = Math.fma(0x1.e7dee2059d917p-4, z, 0x1.de9e9efa71a71p-4);
        p = Math.fma(p, z, 0x1.111dcddb7036ap-3);
        p = Math.fma(p, z, 0x1.3b13783743f5dp-3);
        p = Math.fma(p, z, 0x1.745d17d75a17bp-3);
        p = Math.fma(p, z, 0x1.c71c71c65a17fp-3);
        p = Math.fma(p, z, 0x1.24924924927cdp-2);
        double inner = Math.fma(z, p, TWO_FIFTHS);
        double innerLow = Math.fma(z, p, TWO_FIFTHS - inner) + TWO_FIFTHS_LOW;
        double outer = Math.fma(z, inner, TWO_THIRDS);
        double outerLow = Math.fma(z, inner, TWO_THIRDS - outer) + TWO_THIRDS_LOW;
        outerLow = Math.fma(z, innerLow, Math.fma(zLow, inner, outerLow));
        double rest = cube * outer;
        double restLow = Math.fma(cube, outerLow, Math.fma(cubeLow, outer, Math.fma(cube, outer, -rest)));

        // sLow enters through the derivative of the series, 2 + 2 z + 2 z^2 + ...
        double slope = Math.fma(z, Math.fma(z, Math.fma(z, 2, 2), 2), 2);
        double part = Math.fma(2, s, rest);
        double partLow = (Math.fma(2, s, -part) + rest) + Math.fma(sLow, slope, restLow);
        double whole = k * Exponentials.LN2;
        double wholeLow = Math.fma(k, Exponentials.LN2_LOW, Math.fma(k, Exponentials.LN2, -whole));
        double ln = whole + part;
        double lnLow = ((whole - ln) + part) + (wholeLow + partLow);

        double product = y * ln;
        // A product that is infinite has a NaN for its error.
        double productLow = Math.abs(product) < 0x1p10 ? Math.fma(y, lnLow, Math.fma(y, ln, -product)) : 0;
        double sum = product + productLow;
        return Exponentials.expOfSum(sum, (product - sum) + productLow);
    }
}
