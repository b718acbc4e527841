package dev.gatun.jit.math;

/**
 * The sine, cosine and tangent.
 *
 * <p>The size of the argument is reduced to k pi / 2 + r, with r in two parts and at most 0.7855 in size. No double
 * comes closer than 2^-61 to a multiple of pi / 2, so an absolute error under 2^-120 leaves r enough correct bits.
 */
public final class Trigonometry {
    static final double HALF_PI = 0x1.921fb54442d18p0;
    static final double HALF_PI_LOW = 0x1.1a62633145c07p-54;
    private static final double HALF_PI_LOWEST = -0x1.f1976b7ed8fbcp-110;
    private static final double TWO_OVER_PI = 0x1.45f306dc9c883p-1;

    /** Below this, three parts of pi / 2 reduce an argument well enough. */
    private static final double HUGE = 0x1p36;

    /** The binary digits of 2 / pi, with the point after the first word. */
    private static final long[] TWO_OVER_PI_DIGITS = {
        0x0000000000000000L, 0xA2F9836E4E441529L, 0xFC2757D1F534DDC0L, 0xDB6295993C439041L,
        0xFE5163ABDEBBC561L, 0xB7246E3A424DD2E0L, 0x06492EEA09D1921CL, 0xFE1DEB1CB129A73EL,
        0xE88235F52EBB4484L, 0xE99C7026B45F7E41L, 0x3991D639835339F4L, 0x9C845F8BBDF9283BL,
        0x1FF897FFDE05980FL, 0xEF2F118B5A0A6D1FL, 0x6D367ECF27CB09B7L, 0x4F463F669E5FEA2DL,
        0x7527BAC7EBE5F17BL, 0x3D0739F78A5292EAL, 0x6BFB5FB11F8D5D08L, 0x56033046FC7B6BABL
    };

    /** The coefficient of r^3 in the polynomial of the sine. */
    private static final double SINE_CUBIC = -0x1.5555555555548p-3;

    private static final int SINE = 0;
    private static final int COSINE = 1;
    private static final int TANGENT = 2;

    private Trigonometry() {}

    /** As {@link Math#sin}. */
    public static double sin(double x) {
        return Binary64.flipSign(evaluate(SINE, Math.abs(x)), Double.doubleToRawLongBits(x));
    }

    /** As {@link Math#cos}. */
    public static double cos(double x) {
        return evaluate(COSINE, Math.abs(x));
    }

    /** As {@link Math#tan}. */
    public static double tan(double x) {
        return Binary64.flipSign(evaluate(TANGENT, Math.abs(x)), Double.doubleToRawLongBits(x));
    }

    /** The reduction has three results, so it calls the function that wants them. Inlining folds the choice away. */
    private static double evaluate(int function, double x) {
        double kPlusRounder = Math.fma(x, TWO_OVER_PI, Binary64.ROUNDER);
        double k = kPlusRounder - Binary64.ROUNDER;
        long quadrant = Double.doubleToRawLongBits(kPlusRounder);
        double head = Math.fma(k, -HALF_PI, x);
        double next = k * -HALF_PI_LOW;
        double r = head + next;
        double rLow = ((head - r) + next) + Math.fma(k, -HALF_PI_LOWEST, Math.fma(k, -HALF_PI_LOW, -next));
        // An infinity or a NaN has made r a NaN already.
        if (x >= HUGE && x < Double.POSITIVE_INFINITY) {
            // Payne and Hanek's reduction. For x = m 2^e with an integer m, digits of 2 / pi worth 2^(2 - e) and more
            // add only whole turns. The next 192, times m, give x 2 / pi modulo 4 with 2 bits before the point.
            long bits = Double.doubleToRawLongBits(x);
            long m = (bits & Binary64.FRACTION_MASK) | (1L << Binary64.FRACTION_BITS);
            int start = (int) (bits >>> Binary64.FRACTION_BITS) - 1075 + 62;
            int word = Math.min(start >>> 6, 16);
            long second = TWO_OVER_PI_DIGITS[word + 1];
            long third = TWO_OVER_PI_DIGITS[word + 2];
            long upperDigits = window(TWO_OVER_PI_DIGITS[word], second, start);
            long middleDigits = window(second, third, start);
            long lowerDigits = window(third, TWO_OVER_PI_DIGITS[word + 3], start);
            long carried = Math.unsignedMultiplyHigh(m, lowerDigits);
            long lower = m * middleDigits + carried;
            long carry = (lower ^ Long.MIN_VALUE) < (carried ^ Long.MIN_VALUE) ? 1 : 0;
            long upper = m * upperDigits + Math.unsignedMultiplyHigh(m, middleDigits) + carry;

            // Round to the nearest quadrant. What is left is a signed fraction of 126 bits, taken 42 at a time.
            upper += 1L << 61;
            quadrant = upper >>> 62;
            double leading = Math.fma(low42Bits(upper >>> 20), 0x1p-42, -0.5);
            double middle = low42Bits((upper << 22) | (lower >>> 42)) * 0x1p-84;
            double fraction = leading + middle;
            double fractionLow = Math.fma(low42Bits(lower), 0x1p-126, (leading - fraction) + middle);
            r = fraction * HALF_PI;
            rLow = Math.fma(fractionLow, HALF_PI, Math.fma(fraction, HALF_PI_LOW, Math.fma(fraction, HALF_PI, -r)));
        }
        if (function == TANGENT) {
            return tangent(quadrant, r, rLow);
        }
        return sine(function == COSINE ? quadrant + 1 : quadrant, r, rLow);
    }

    /** The 64 bits of two joined words that begin {@code start} modulo 64 bits in. */
    static long window(long first, long second, int start) {
        return (first << start) | (second >>> 1 >>> ~start);
    }

    private static double low42Bits(long bits) {
        long rounder = Double.doubleToRawLongBits(Binary64.ROUNDER);
        return Double.longBitsToDouble((bits & ((1L << 42) - 1)) | rounder) - Binary64.ROUNDER;
    }

    /** sin(quadrant pi / 2 + r + rLow). Lanes differ in their quadrants, so both polynomials run and one is chosen. */
    private static double sine(long quadrant, double r, double rLow) {
        double z = r * r;
        double cosineHead = Math.fma(-0.5, z, 1);
        double sine = r + Math.fma(r * z, Math.fma(sineBeyondCubic(z), z, SINE_CUBIC), rLow * cosineHead);
        double cosine = cosineHead + cosineTail(cosineHead, r, rLow);
        return Binary64.flipSign((quadrant & 1) == 0 ? sine : cosine, quadrant << 62);
    }

    /** tan(quadrant pi / 2 + r + rLow), as the quotient of a sine and a cosine in two parts each. */
    private static double tangent(long quadrant, double r, double rLow) {
        double z = r * r;
        double cosineHead = Math.fma(-0.5, z, 1);
        double cosineTail = cosineTail(cosineHead, r, rLow);
        double cosine = cosineHead + cosineTail;
        double cosineLow = (cosineHead - cosine) + cosineTail;

        double cube = r * z;
        double cubeLow = Math.fma(r, Math.fma(r, r, -z), Math.fma(r, z, -cube));
        double higher = Math.fma(cube * z, sineBeyondCubic(z), Math.fma(cubeLow, SINE_CUBIC, rLow * cosine));
        double sineTail = Math.fma(cube, SINE_CUBIC, higher);
        double sine = r + sineTail;
        double sineLow = (r - sine) + sineTail;

        boolean even = (quadrant & 1) == 0;
        double dividend = even ? sine : cosine;
        double dividendLow = even ? sineLow : cosineLow;
        double divisor = even ? cosine : sine;
        double divisorLow = even ? cosineLow : sineLow;
        double inverse = 1 / divisor;
        double quotient = dividend * inverse;
        double residual = Math.fma(-quotient, divisorLow, Math.fma(-quotient, divisor, dividend) + dividendLow);
        return Binary64.flipSign(Math.fma(residual, inverse, quotient), quadrant << 63);
    }

    /** The p of sin r = r + r z (SINE_CUBIC + z p(z)) for z = r^2 in [0, 0.617], with error 2^-57.9. */
    private static double sineBeyondCubic(double z) {
        double p = Math.fma(0x1.5d8e1b1183e85p-33, z, -0x1.ae5e54161cb64p-26);
        p = Math.fma(p, z, 0x1.71de355e904cep-19);
        p = Math.fma(p, z, -0x1.a01a019bf1a49p-13);
        p = Math.fma(p, z, 0x1.111111110f75ap-7);
        return p;
    }

    /** cos(r + rLow) - head, where head is 1 - r^2 / 2, rounded. */
    private static double cosineTail(double head, double r, double rLow) {
        double z = r * r;
        // cos r = 1 - z / 2 + z^2 p(z) for z in [0, 0.617], with error 2^-63.9.
        double p = Math.fma(-0x1.8fa67754fbf72p-37, z, 0x1.1ee9dbbc5f6bap-29);
        p = Math.fma(p, z, -0x1.27e4f7f1802fap-22);
        p = Math.fma(p, z, 0x1.a01a019c8f1b1p-16);
        p = Math.fma(p, z, -0x1.6c16c16c15015p-10);
        p = Math.fma(p, z, 0x1.555555555554bp-5);
        double headLow = Math.fma(-0.5 * r, r, 1 - head);
        return Math.fma(z * z, p, Math.fma(-r, rLow, headLow));
    }
}
