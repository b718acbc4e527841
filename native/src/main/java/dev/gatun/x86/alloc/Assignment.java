package dev.gatun.x86.alloc;

import dev.gatun.x86.machine.Registers;

/**
 * Which value each register holds at one point. A live value that no register holds is in its slot, and one that a
 * register holds is <em>saved</em> if it is in its slot too.
 */
final class Assignment {
    private final int[] values = new int[Registers.FIRST_VIRTUAL];
    private long occupied;
    private long saved;

    Assignment copy() {
        Assignment copy = new Assignment();
        System.arraycopy(values, 0, copy.values, 0, values.length);
        copy.occupied = occupied;
        copy.saved = saved;
        return copy;
    }

    /** One bit for each register that holds a value. */
    long occupied() {
        return occupied;
    }

    int valueIn(int register) {
        return values[register];
    }

    int registerOf(int value) {
        for (long rest = occupied; rest != 0; rest &= rest - 1) {
            if (values[Long.numberOfTrailingZeros(rest)] == value) return Long.numberOfTrailingZeros(rest);
        }
        return Registers.NONE;
    }

    boolean isInSlot(int value) {
        int register = registerOf(value);
        return register == Registers.NONE || (saved >> register & 1) != 0;
    }

    void put(int register, int value, boolean isSaved) {
        values[register] = value;
        occupied |= 1L << register;
        saved = isSaved ? saved | 1L << register : saved & ~(1L << register);
    }

    void free(int register) {
        occupied &= ~(1L << register);
    }
}
