package dev.gatun.x86.machine;

/** Register numbers: 16 general registers, then 16 vector registers, then the virtual ones. */
public final class Registers {
    /** In place of a register: there is none, or the operand is in memory. */
    public static final int NONE = -1;

    public static final int RAX = 0;
    public static final int RCX = 1;
    public static final int RDX = 2;
    public static final int RBX = 3;
    public static final int RSP = 4;
    public static final int RBP = 5;
    public static final int RSI = 6;
    public static final int RDI = 7;
    public static final int R8 = 8;
    public static final int R9 = 9;
    public static final int FIRST_VECTOR = 16;
    public static final int FIRST_VIRTUAL = 32;

    /** Holds the lane's arena throughout. It is where the C calling convention puts the first argument. */
    public static final int ARENA = RDI;

    /** Never allocated, like RAX and RDX: a few instructions in a row may use it, and moves between blocks do. */
    public static final int SPARE_VECTOR = FIRST_VIRTUAL - 1;

    /** The registers that values may have, one bit each. */
    public static final int GENERAL = 0xffff & ~(1 << RAX | 1 << RDX | 1 << RSP | 1 << ARENA);

    public static final int VECTOR = 0x7fff << FIRST_VECTOR;

    private Registers() {}

    public static boolean isVirtual(int register) {
        return register >= FIRST_VIRTUAL;
    }
}
