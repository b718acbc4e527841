package dev.gatun.rtl.run;

import dev.gatun.rtl.graph.Word;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;

/**
 * A print or an assertion.
 *
 * @param name its label, or nothing
 * @param flag the offset of the byte that is set when it happens
 * @param offsets where the limbs of its arguments are kept
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Effect(boolean asserts, String name, String place, String format, int flag, int width, int[] offsets) {
    public static String failure(String name, String place) {
        return (place.isEmpty() ? "The" : place + ": the") + " assertion " + (name.isEmpty() ? "" : name + " ")
                + "fails";
    }

    /** With four states, the upper half of the bits is the unknown plane. */
    public String text(MemorySegment state, long time, boolean fourState) {
        long[] limbs = new long[offsets.length];
        for (int k = 0; k < limbs.length; k++)
            limbs[k] = Element.load(
                    state, offsets[k], Element.storage(Word.limbWidth(width, k)).bytes());
        BigInteger bits = Limbs.toNumber(limbs);
        return Format.render(format, new Planes(bits, fourState ? bits.shiftRight(width / 2) : BigInteger.ZERO), time);
    }
}
