package dev.gatun.x86.machine;

/**
 * A memory operand: base + index * scale + displacement. With no base, the displacement counts from the start of the
 * image's constants, which are reached relative to the instruction pointer.
 */
public record Address(int base, int index, int scale, int displacement) {
    public static Address at(int base, int displacement) {
        return new Address(base, Registers.NONE, 1, displacement);
    }

    public static Address inArena(int offset) {
        return at(Registers.ARENA, offset);
    }

    public static Address inConstants(int offset) {
        return at(Registers.NONE, offset);
    }

    public Address plus(int bytes) {
        return new Address(base, index, scale, displacement + bytes);
    }
}
