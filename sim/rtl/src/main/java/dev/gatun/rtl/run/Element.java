package dev.gatun.rtl.run;

import dev.gatun.lanes.Storage;
import dev.gatun.rtl.graph.Word;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.BitSet;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A part of a design's state: some words, each stored as limbs.
 *
 * @param first the address of a memory's first word
 * @param offsets where each limb's array starts
 * @param known the bits that have an initial value, word after word
 * @param ones those for which it is 1
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Element(
        Kind kind,
        String name,
        String place,
        int width,
        int length,
        int first,
        int[] offsets,
        BitSet known,
        BitSet ones) {
    public enum Kind {
        INPUT,
        REGISTER,
        MEMORY,
        /** The nets that cut a combinational loop. */
        LOOP
    }

    /** How a number of at most 64 bits is stored. */
    public static Storage storage(int width) {
        return width <= 8
                ? Storage.UNSIGNED_BYTE
                : width <= 16 ? Storage.UNSIGNED_SHORT : width <= 32 ? Storage.INT : Storage.LONG;
    }

    public static long load(MemorySegment state, long offset, int bytes) {
        return switch (bytes) {
            case 1 -> Byte.toUnsignedLong(state.get(ValueLayout.JAVA_BYTE, offset));
            case 2 -> state.get(ValueLayout.JAVA_CHAR_UNALIGNED, offset);
            case 4 -> Integer.toUnsignedLong(state.get(ValueLayout.JAVA_INT_UNALIGNED, offset));
            default -> state.get(ValueLayout.JAVA_LONG_UNALIGNED, offset);
        };
    }

    public static void store(MemorySegment state, long offset, int bytes, long value) {
        switch (bytes) {
            case 1 -> state.set(ValueLayout.JAVA_BYTE, offset, (byte) value);
            case 2 -> state.set(ValueLayout.JAVA_CHAR_UNALIGNED, offset, (char) value);
            case 4 -> state.set(ValueLayout.JAVA_INT_UNALIGNED, offset, (int) value);
            default -> state.set(ValueLayout.JAVA_LONG_UNALIGNED, offset, value);
        }
    }

    public long get(MemorySegment state, int index, int limb) {
        return load(state, offsets[limb] + (long) index * bytes(limb), bytes(limb));
    }

    /** Keeps the bits that the limb has. */
    public void set(MemorySegment state, int index, int limb, long value) {
        store(
                state,
                offsets[limb] + (long) index * bytes(limb),
                bytes(limb),
                value & -1L >>> -Word.limbWidth(width, limb));
    }

    public long byteSize() {
        long size = 0;
        for (int limb = 0; limb < offsets.length; limb++) size += (long) length * bytes(limb);
        return size;
    }

    /** The array of one limb. */
    public MemorySegment array(MemorySegment state, int limb) {
        return state.asSlice(offsets[limb], (long) length * bytes(limb));
    }

    /** The state is zeroed. With a seed, what has no initial value gets random bits that depend only on that and the name. */
    public void initialise(MemorySegment state, @Nullable Long seed) {
        boolean random = seed != null && (kind == Kind.REGISTER || kind == Kind.MEMORY);
        if (!random && ones.isEmpty()) return;
        SplittableRandom bits =
                new SplittableRandom(new SplittableRandom(seed == null ? 0 : seed).nextLong() + name.hashCode());
        for (int index = 0; index < length; index++) {
            for (int limb = 0; limb < offsets.length; limb++) {
                set(
                        state,
                        index,
                        limb,
                        initial(index, limb) | (random ? bits.nextLong() & ~part(known, index, limb) : 0));
            }
        }
    }

    /** What a limb of a word starts as, without a seed. */
    public long initial(int index, int limb) {
        return part(ones, index, limb);
    }

    private int bytes(int limb) {
        return storage(Word.limbWidth(width, limb)).bytes();
    }

    private long part(BitSet bits, int index, int limb) {
        int from = index * width + limb * Long.SIZE;
        long[] words = bits.get(from, from + Word.limbWidth(width, limb)).toLongArray();
        return words.length == 0 ? 0 : words[0];
    }
}
