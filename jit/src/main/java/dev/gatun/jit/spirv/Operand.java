package dev.gatun.jit.spirv;

import dev.gatun.jit.ir.Semantics;
import dev.gatun.jit.ir.Type;

/** Part of an instruction. Its {@code toString} is what an assembler reads as its words. */
interface Operand {
    int[] words();

    /** A result. Most have no name but their number. */
    record Ref(int number, String name) implements Operand {
        @Override
        public int[] words() {
            return new int[] {number};
        }

        @Override
        public String toString() {
            return "%" + (name.isEmpty() ? Integer.toString(number) : name);
        }
    }

    /** A number of one or two words. Without a text, it is shown as an unsigned integer. */
    record Literal(long bits, boolean wide, String text) implements Operand {
        static Literal of(int value) {
            return new Literal(value, false, "");
        }

        /** A number that is not normal is given as raw words, since assemblers differ on those. */
        static Literal floating(Type type, long bits) {
            double value = Semantics.number(type, bits);
            double least = type.isWide() ? Double.MIN_NORMAL : Float.MIN_NORMAL;
            if (value == 0 || (Double.isFinite(value) && Math.abs(value) >= least)) {
                return new Literal(
                        bits, type.isWide(), type.isWide() ? Double.toString(value) : Float.toString((float) value));
            }
            String high = type.isWide() ? " !0x" + Integer.toHexString((int) (bits >> 32)) : "";
            return new Literal(bits, type.isWide(), "!0x" + Integer.toHexString((int) bits) + high);
        }

        @Override
        public int[] words() {
            return wide ? new int[] {(int) bits, (int) (bits >> 32)} : new int[] {(int) bits};
        }

        @Override
        public String toString() {
            return !text.isEmpty() ? text : Long.toUnsignedString(wide ? bits : bits & 0xffffffffL);
        }
    }

    /** ASCII without quotes or backslashes. */
    record Text(String text) implements Operand {
        @Override
        public int[] words() {
            int[] words = new int[text.length() / Integer.BYTES + 1];
            for (int k = 0; k < text.length(); k++)
                words[k / Integer.BYTES] |= text.charAt(k) << (8 * (k % Integer.BYTES));
            return words;
        }

        @Override
        public String toString() {
            return '"' + text + '"';
        }
    }
}
