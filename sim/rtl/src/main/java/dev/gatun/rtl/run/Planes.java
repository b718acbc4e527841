package dev.gatun.rtl.run;

import java.math.BigInteger;
import java.util.Locale;

/** Bits with four states. Where {@code unknown} is set, a value of 0 is x and one of 1 is z. */
public record Planes(BigInteger value, BigInteger unknown) {
    public static Planes known(BigInteger value) {
        return new Planes(value, BigInteger.ZERO);
    }

    /** Reads digits of one or four bits, x and z among them. As in Verilog, a first x or z also fills the rest of the width. */
    public static Planes parse(String given, int digitBits, int width) {
        String digits = given.toLowerCase(Locale.ROOT);
        char full = digitBits == 1 ? '1' : 'f';
        BigInteger value = new BigInteger(digits.replace('x', '0').replace('z', full), 1 << digitBits);
        if (digits.indexOf('x') < 0 && digits.indexOf('z') < 0) return known(value);
        BigInteger unknown = new BigInteger(
                digits.replaceAll("[^xz]", "0").replace('x', full).replace('z', full), 1 << digitBits);
        int first = "xz".indexOf(digits.charAt(0));
        if (first < 0) return new Planes(value, unknown);
        int rest = (digits.length() - 1) * digitBits;
        BigInteger fill = ones(Math.max(1, width - rest)).shiftLeft(rest);
        return new Planes(
                value.and(ones(rest)).or(first == 0 ? BigInteger.ZERO : fill),
                unknown.and(ones(rest)).or(fill));
    }

    /** As {@link #parse}, for a user's binary digits. It throws {@link IllegalArgumentException} unless they fit. */
    public static Planes ofBits(String bits, int width, Object target) {
        String digits = bits.replace("_", "");
        if (!digits.matches("[01xzXZ]+") || digits.length() > width)
            throw new IllegalArgumentException(
                    target + " takes up to " + width + " of the digits 0, 1, x and z, not \"" + bits + "\"");
        return parse(digits, 1, width);
    }

    public boolean isKnown() {
        return unknown.signum() == 0;
    }

    /** With 0 for x and z. */
    public BigInteger twoState() {
        return value.andNot(unknown);
    }

    public int bitLength() {
        return Math.max(value.bitLength(), unknown.bitLength());
    }

    public Planes slice(int from, int width) {
        return new Planes(
                value.shiftRight(from).and(ones(width)),
                unknown.shiftRight(from).and(ones(width)));
    }

    /** All the digits of a width. One that is only partly x or z is X or Z, as Verilog prints it. */
    public String digits(int digitBits, int width) {
        StringBuilder text = new StringBuilder();
        for (int from = 0; from < width; from += digitBits) {
            int digit = 0;
            int xs = 0;
            int zs = 0;
            int count = Math.min(digitBits, width - from);
            for (int k = 0; k < count; k++) {
                if (!unknown.testBit(from + k)) digit |= value.testBit(from + k) ? 1 << k : 0;
                else if (value.testBit(from + k)) zs++;
                else xs++;
            }
            text.append(
                    xs == count
                            ? 'x'
                            : zs == count ? 'z' : xs > 0 ? 'X' : zs > 0 ? 'Z' : Character.forDigit(digit, 16));
        }
        return text.reverse().toString();
    }

    /** Throws {@link IllegalStateException} unless every bit is known. */
    public BigInteger number(int width, Object source) {
        if (!isKnown())
            throw new IllegalStateException(source + " is " + digits(1, width) + ", which is no number; use getBits");
        return value;
    }

    public void requireKnown(Object target) {
        if (!isKnown())
            throw new IllegalArgumentException(target + " cannot be x or z, since the design was read with two states");
    }

    public static BigInteger ones(int width) {
        return BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE);
    }
}
