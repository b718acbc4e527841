package dev.gatun.jit.math;

import static dev.gatun.jit.math.Wide.ONE;
import static dev.gatun.jit.math.Wide.TWO;

import java.math.BigInteger;
import java.util.stream.DoubleStream;

/** The functions to 90 bits or more, by Taylor series. Shares no constant and no code with what it checks. */
final class Reference {
    private static final int POINT = 1400;

    /** pi / 2 times 2^POINT, by Machin's formula. */
    private static final BigInteger FIXED_HALF_PI =
            arcCotangent(5).shiftLeft(3).subtract(arcCotangent(239).shiftLeft(1));

    private static final Wide PI = fromFixed(FIXED_HALF_PI).scaled(1);
    private static final Wide LN2 = oddSeries(ONE.over(Wide.of(3)), 1).scaled(1);
    private static final Wide LN10 = log(10);

    private Reference() {}

    static Wide exp(double x) {
        return exp(Wide.of(x));
    }

    static Wide expm1(double x) {
        return Math.abs(x) < 1 ? expm1Series(Wide.of(x)) : exp(x).minus(ONE);
    }

    static Wide sinh(double x) {
        return expm1(x).minus(expm1(-x)).scaled(-1);
    }

    static Wide cosh(double x) {
        return exp(x).plus(exp(-x)).scaled(-1);
    }

    static Wide tanh(double x) {
        return sinh(x).over(cosh(x));
    }

    static Wide log(double x) {
        return log(Wide.of(x));
    }

    static Wide log10(double x) {
        return log(x).over(LN10);
    }

    static Wide log1p(double x) {
        Wide f = Wide.of(x);
        return Math.abs(x) < 0.25 ? oddSeries(f.over(f.plus(TWO)), 1).scaled(1) : log(f.plus(ONE));
    }

    static Wide pow(double x, double y) {
        return exp(log(x).times(Wide.of(y)));
    }

    static Wide cbrt(double x) {
        Wide root = exp(log(Math.abs(x)).over(Wide.of(3)));
        return x < 0 ? root.negated() : root;
    }

    static Wide hypot(double x, double y) {
        return hypot(Wide.of(x), Wide.of(y));
    }

    static Wide sin(double x) {
        return x < 0 ? sine(-x, 2) : sine(x, 0);
    }

    static Wide cos(double x) {
        return sine(Math.abs(x), 1);
    }

    static Wide tan(double x) {
        return sin(x).over(cos(x));
    }

    static Wide asin(double x) {
        return angle(Wide.of(x), otherLeg(x));
    }

    static Wide acos(double x) {
        return angle(otherLeg(x), Wide.of(x));
    }

    static Wide atan(double x) {
        return atan2(x, 1);
    }

    static Wide atan2(double y, double x) {
        return angle(Wide.of(y), Wide.of(x));
    }

    /**
     * The doubles m 2^e, with m of 40 to 53 bits, that are closer to a multiple of pi / 2 than any with a smaller m.
     * Those m are the denominators of the continued fraction of 2^e / (pi / 2).
     */
    static double[] closestToAxes(int e) {
        DoubleStream.Builder found = DoubleStream.builder();
        BigInteger dividend = FIXED_HALF_PI;
        BigInteger divisor = BigInteger.ONE.shiftLeft(POINT + e).mod(FIXED_HALF_PI);
        BigInteger previous = BigInteger.ZERO;
        BigInteger m = BigInteger.ONE;
        while (m.bitLength() <= 53) {
            if (m.bitLength() >= 40) {
                found.add(Math.scalb(m.doubleValue(), e));
            }
            BigInteger[] division = dividend.divideAndRemainder(divisor);
            BigInteger next = division[0].multiply(m).add(previous);
            previous = m;
            m = next;
            dividend = divisor;
            divisor = division[1];
        }
        return found.build().toArray();
    }

    private static Wide exp(Wide x) {
        int k = (int) Math.rint(x.toDouble() / LN2.toDouble());
        return expm1Series(x.minus(LN2.times(Wide.of(k)))).plus(ONE).scaled(k);
    }

    private static Wide log(Wide x) {
        int k = x.exponent() + (x.high() > 1.4 ? 1 : 0);
        Wide m = x.scaled(-k);
        return oddSeries(m.minus(ONE).over(m.plus(ONE)), 1).scaled(1).plus(LN2.times(Wide.of(k)));
    }

    private static Wide hypot(Wide x, Wide y) {
        return x.times(x).plus(y.times(y)).sqrt();
    }

    private static Wide otherLeg(double x) {
        return ONE.minus(Wide.of(x)).times(ONE.plus(Wide.of(x))).sqrt();
    }

    private static Wide angle(Wide y, Wide x) {
        if (x.high() < 0) {
            return (y.high() < 0 ? PI.negated() : PI).minus(angle(y, x.negated()));
        }
        Wide run = x;
        for (int halvings = 0; halvings < 3; halvings++) {
            run = run.plus(hypot(run, y));
        }
        return oddSeries(y.over(run), -1).scaled(3);
    }

    /** sin(x + quadrants pi / 2) for x of at least 0. */
    private static Wide sine(double x, int quadrants) {
        Wide r = Wide.of(x);
        int quadrant = quadrants;
        if (x > 0.75) {
            BigInteger fixed = BigInteger.valueOf((long) (r.high() * 0x1p52)).shiftLeft(POINT + r.exponent() - 52);
            BigInteger k = fixed.add(FIXED_HALF_PI.shiftRight(1)).divide(FIXED_HALF_PI);
            r = fromFixed(fixed.subtract(k.multiply(FIXED_HALF_PI)));
            quadrant += k.intValue() & 3;
        }
        boolean cosine = (quadrant & 1) != 0;
        Wide factor = r.times(r).negated();
        Wide term = cosine ? ONE : r;
        Wide sum = term;
        for (int n = cosine ? 2 : 3; matters(term, sum); n += 2) {
            term = term.times(factor).over(Wide.of(n * (n - 1.0)));
            sum = sum.plus(term);
        }
        return (quadrant & 2) == 0 ? sum : sum.negated();
    }

    private static Wide expm1Series(Wide x) {
        Wide term = x;
        Wide sum = x;
        for (int n = 2; matters(term, sum); n++) {
            term = term.times(x).over(Wide.of(n));
            sum = sum.plus(term);
        }
        return sum;
    }

    /** atanh x for a sign of 1, and atan x for -1. */
    private static Wide oddSeries(Wide x, double sign) {
        Wide factor = x.times(x).times(Wide.of(sign));
        Wide power = x;
        Wide sum = x;
        for (int n = 3; matters(power, sum); n += 2) {
            power = power.times(factor);
            sum = sum.plus(power.over(Wide.of(n)));
        }
        return sum;
    }

    private static boolean matters(Wide term, Wide sum) {
        return term.high() != 0 && term.exponent() > sum.exponent() - 106;
    }

    private static BigInteger arcCotangent(long x) {
        BigInteger sum = BigInteger.ZERO;
        BigInteger power = BigInteger.ONE.shiftLeft(POINT).divide(BigInteger.valueOf(x));
        for (int n = 1; power.signum() != 0; n += 2) {
            sum = sum.add(power.divide(BigInteger.valueOf(n)));
            power = power.divide(BigInteger.valueOf(-x * x));
        }
        return sum;
    }

    private static Wide fromFixed(BigInteger fixed) {
        int shift = fixed.bitLength() - 104;
        BigInteger top = fixed.shiftRight(shift);
        Wide upper = Wide.of(top.shiftRight(52).doubleValue()).scaled(52);
        return upper.plus(Wide.of((double) (top.longValue() & ((1L << 52) - 1))))
                .scaled(shift - POINT);
    }
}
