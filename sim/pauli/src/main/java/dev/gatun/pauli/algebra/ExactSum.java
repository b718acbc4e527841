package dev.gatun.pauli.algebra;

import java.math.BigInteger;

/**
 * A sum of numbers from -2 to 2 that does not depend on their order, so runs repeat on any device. Kernels use it too.
 *
 * <p>Each number is cut into two parts of 36 bits, by adding and subtracting a constant whose last bit is the part's. Up to 2^16 parts add
 * without rounding. A sum is handed on as three <em>limbs</em> of 24 bits, in longs, which leaves room to add 2^38 numbers.
 */
public final class ExactSum {
    public static final int LIMBS = 3;

    private static final int BITS = 24;

    private double high;
    private double low;

    /** The least e for which a magnitude is under 2^e, within the range in which 2^-e is not zero or infinite. */
    public static int exponentAbove(double magnitude) {
        return Math.clamp(Math.getExponent(magnitude) + 1L, -1000, 1024);
    }

    /** The value of several sums together, each given by its limbs from {@code at} on. */
    public static double total(long[][] parts, int at) {
        BigInteger total = BigInteger.ZERO;
        for (int limb = 0; limb < LIMBS; limb++) {
            total = total.shiftLeft(BITS);
            for (long[] part : parts) total = total.add(BigInteger.valueOf(part[at + limb]));
        }
        return Math.scalb(total.doubleValue(), -LIMBS * BITS);
    }

    public void add(double number) {
        double first = (number + 0x1.8p16) - 0x1.8p16;
        high += first;
        low += ((number - first) + 0x1.8p-20) - 0x1.8p-20;
    }

    public long limb(int k) {
        long upper = (long) (high * 0x1p36);
        long lower = (long) (low * 0x1p72);
        return k == 0 ? upper >> 12 : k == 1 ? ((upper & 0xFFF) << 12) + (lower >> BITS) : lower & 0xFFFFFF;
    }
}
