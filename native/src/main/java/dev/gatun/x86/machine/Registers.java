package dev.gatun.x86.machine;

/** Register numbers: 16 general registers, then 32 for vectors, 8 for masks, and then the virtual ones. */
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
    public static final int FIRST_MASK = 48;
    public static final int FIRST_VIRTUAL = 56;

    /** Holds the lane's arena throughout. It is where the C calling convention puts the first argument. */
    public static final int ARENA = RDI;

    public static final int SPARE_VECTOR = FIRST_VECTOR + 15;

    /** K0, which cannot be a write mask. */
    public static final int SPARE_MASK = FIRST_MASK;

    private Registers() {}

    /** A real register's number within its bank. */
    public static int number(int register) {
        return register - Bank.of(register).first();
    }

    public static boolean isVirtual(int register) {
        return register >= FIRST_VIRTUAL;
    }
}
