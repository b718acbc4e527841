package dev.gatun.x86.machine;

import dev.gatun.x86.Isa;

/** The kinds of register. Only AVX-512 has registers for masks. */
public enum Bank {
    GENERAL,
    VECTOR,
    MASK;

    /** The bank of a real register. */
    public static Bank of(int register) {
        return register >= Registers.FIRST_MASK ? MASK : register >= Registers.FIRST_VECTOR ? VECTOR : GENERAL;
    }

    public int first() {
        return switch (this) {
            case GENERAL -> Registers.RAX;
            case VECTOR -> Registers.FIRST_VECTOR;
            case MASK -> Registers.FIRST_MASK;
        };
    }

    /** A register that is never allocated: a few instructions in a row may use it, and moves between blocks do. */
    public int spare() {
        return switch (this) {
            case GENERAL -> Registers.RAX;
            case VECTOR -> Registers.SPARE_VECTOR;
            case MASK -> Registers.SPARE_MASK;
        };
    }

    /** The registers that values may have, one bit each. */
    public long allocatable(Isa isa) {
        long all = switch (this) {
            case GENERAL -> 0xffff & ~(1 << Registers.RDX | 1 << Registers.RSP | 1 << Registers.ARENA);
            case VECTOR -> isa == Isa.AVX2 ? 0xffff : 0xffffffffL;
            case MASK -> isa == Isa.AVX2 ? 0 : 0xff;
        };
        return all << first() & ~(1L << spare());
    }

    /** The room that a value needs in memory. */
    public int bytes(Isa isa) {
        return this == VECTOR ? isa.vectorBytes() : Long.BYTES;
    }
}
