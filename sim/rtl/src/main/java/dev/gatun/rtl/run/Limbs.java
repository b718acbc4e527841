package dev.gatun.rtl.run;

import dev.gatun.rtl.graph.Word;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Numbers as 64 bits at a time, from the lowest up. */
public final class Limbs {
    private Limbs() {}

    public static BigInteger toNumber(long[] limbs) {
        ByteBuffer bytes = ByteBuffer.allocate(limbs.length * Long.BYTES);
        for (int k = limbs.length - 1; k >= 0; k--) bytes.putLong(limbs[k]);
        return new BigInteger(1, bytes.array());
    }

    /** Throws unless the number fits the width, either as unsigned or in two's complement. */
    public static long[] of(BigInteger number, int width, Object target) {
        if (number.bitLength() > (number.signum() < 0 ? width - 1 : width)) throw tooWide(number, width, target);
        long[] limbs = new long[Word.limbCount(width)];
        for (int k = 0; k < limbs.length; k++)
            limbs[k] = number.shiftRight(k * Long.SIZE).longValue();
        return limbs;
    }

    /** The same test for a long, whose 64 bits fit any width from there on. */
    public static void requireFit(long number, int width, Object target) {
        if (width < Long.SIZE && number >> width != 0 && number >> (width - 1) != -1)
            throw tooWide(number, width, target);
    }

    private static IllegalArgumentException tooWide(Number number, int width, Object target) {
        return new IllegalArgumentException(
                number + " does not fit " + target + ", which has " + width + (width == 1 ? " bit" : " bits"));
    }
}
