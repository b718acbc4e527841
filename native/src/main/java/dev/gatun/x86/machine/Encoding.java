package dev.gatun.x86.machine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a row of {@link Opcode} says of the bytes, for one instruction set. The prefix and the map are numbered as a VEX
 * prefix numbers them.
 *
 * @param length the prefix's L field
 * @param broadcastBytes the size of an element in memory that can stand for a whole vector, or 0
 * @param merges whether lanes outside a write mask are not zeroed
 */
public record Encoding(
        String mnemonic,
        int code,
        Scheme scheme,
        int length,
        boolean locked,
        int prefix,
        int map,
        boolean w,
        int extension,
        int immediateBytes,
        int broadcastBytes,
        boolean merges,
        Sizes sizes) {
    public enum Scheme {
        LEGACY,
        VEX,
        EVEX
    }

    /** The bytes of the operand in each field. 0 stands for 4, or for 8 in a wide instruction. */
    public record Sizes(int reg, int vvvv, int rm, int index) {}

    static Encoding of(String name, int code, List<String> words, boolean evex) {
        int vexLength = position(words, "128", "256");
        int vector = evex ? (words.contains("512") ? 64 : 16) : 16 * vexLength;
        boolean vex = vexLength > 0 || position(words, "LZ", "L0", "L1") > 0;
        String alias = evex ? after(words, "as=") : null;
        String extension = after(words, "/");
        return new Encoding(
                alias != null ? alias : name.split("_", -1)[0],
                code,
                evex ? Scheme.EVEX : vex ? Scheme.VEX : Scheme.LEGACY,
                words.contains("L1") ? 1 : vector / 32,
                words.contains("lock"),
                position(words, "66", "F3", "F2"),
                position(words, "0F", "0F38", "0F3A"),
                words.contains("W1") || (evex && words.contains("EW1")),
                extension == null ? 0 : Integer.parseInt(extension),
                words.contains("ib") ? 1 : 4 * position(words, "id", "iq"),
                evex ? 4 * position(words, "b4", "b8") : 0,
                words.contains("merge"),
                new Sizes(
                        size(words, "r=", vector),
                        size(words, "v=", vector),
                        size(words, "m=", vector),
                        size(words, "i=", vector)));
    }

    /** Which of the choices is among the words, counting from 1, or 0. */
    private static int position(List<String> words, String... choices) {
        int k = choices.length;
        while (k > 0 && !words.contains(choices[k - 1])) k--;
        return k;
    }

    private static @Nullable String after(List<String> words, String start) {
        for (String word : words) {
            if (word.startsWith(start)) return word.substring(start.length());
        }
        return null;
    }

    private static int size(List<String> words, String field, int whole) {
        String size = after(words, field);
        if (size == null) return whole;
        return size.startsWith("/") ? whole / Integer.parseInt(size.substring(1)) : Integer.parseInt(size);
    }

    /** Whether the instruction's write mask, if it has one, zeroes the other lanes of its result. */
    public boolean zeroes(Instruction instruction) {
        return instruction.mask != Registers.NONE
                && !merges
                && instruction.result != Registers.NONE
                && instruction.opcode.form().bank(0) == Bank.VECTOR;
    }

    /** How many bytes the instruction's memory operand has, where the row fixes that. */
    public int memoryBytes(Instruction instruction) {
        return instruction.broadcast ? broadcastBytes : sizes.rm();
    }
}
