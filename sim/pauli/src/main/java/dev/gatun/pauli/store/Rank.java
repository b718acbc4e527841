package dev.gatun.pauli.store;

import dev.gatun.pauli.algebra.Keys;

/**
 * An order of terms, and a place in the search for the nth largest.
 *
 * <p>A rank is two numbers of 63 bits. The <em>major</em> is the bits of the magnitude, and the <em>minor</em> a hash of the key that breaks ties. With a
 * salt, the magnitude is divided by the root of an exponential random number, so that a term ranks first with a probability in
 * proportion to its square. The search fixes a digit at a time, of which the first is the exponent.
 *
 * @param major the digits that are fixed so far, and zeros
 * @param digit the number of the digit to count next
 * @param salt 0 for plain magnitudes
 */
public record Rank(long major, long minor, int digit, long salt) {
    public static final int DIGITS = 12;

    static final int BINS = 1 << 11;

    static long major(long[] key, double value, long salt) {
        double magnitude = Math.abs(value);
        if (salt != 0) magnitude /= Math.sqrt(-Math.log(((Keys.scramble(key, salt) >>> 12) + 0.5) * 0x1p-52));
        return Double.doubleToRawLongBits(magnitude);
    }

    static long minor(long[] key) {
        return Keys.scramble(key, 0) >>> 1;
    }

    /** Fixes the digit that was counted. */
    public Rank with(int bin) {
        long bits = (long) bin << shift();
        return digit < DIGITS / 2
                ? new Rank(major | bits, 0, digit + 1, salt)
                : new Rank(major, minor | bits, digit + 1, salt);
    }

    /** Keeps the terms whose digit is above this one, and those that are greater in an earlier digit. */
    public Rule above(int bin) {
        Rank edge = with(bin);
        long ones = (1L << shift()) - 1;
        return digit < DIGITS / 2
                ? new Rule.Above(edge.major | ones, Long.MAX_VALUE, salt)
                : new Rule.Above(edge.major, edge.minor | ones, salt);
    }

    /** The digit of a term whose earlier digits are the fixed ones, or else -1. */
    int bin(long[] key, double value) {
        long rest = major(key, value, salt) ^ major;
        if (digit >= DIGITS / 2) rest = rest == 0 ? minor(key) ^ minor : -1;
        int unfixed = 63 - 11 * (digit % (DIGITS / 2));
        return rest >>> unfixed == 0 ? (int) (rest >>> shift()) : -1;
    }

    private int shift() {
        return Math.max(0, 52 - 11 * (digit % (DIGITS / 2)));
    }
}
