package dev.gatun.rtl.run;

import dev.gatun.rtl.graph.Word;
import java.lang.foreign.MemorySegment;

/**
 * A print or an assertion.
 *
 * @param name its label, or nothing
 * @param flag the offset of the byte that is set when it happens
 * @param offsets where the limbs of its arguments are kept
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Effect(boolean asserts, String name, String place, String format, int flag, int width, int[] offsets) {
    public String text(MemorySegment state, long time) {
        long[] limbs = new long[offsets.length];
        for (int k = 0; k < limbs.length; k++)
            limbs[k] = Element.load(
                    state, offsets[k], Element.storage(Word.limbWidth(width, k)).bytes());
        return Format.render(format, Limbs.toNumber(limbs), time);
    }
}
