package dev.gatun.x86;

import dev.gatun.x86.encode.Assembler;
import dev.gatun.x86.encode.Layout;
import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Condition;
import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.Opcode;
import dev.gatun.x86.machine.Registers;

/**
 * Packs tasks into one piece of code, and adds <em>entries</em>: C functions {@code void (long state)} that call tasks. An entry
 * saves the registers once, so a call of a task costs no more than the two instructions.
 */
public final class TaskLinker {
    /** Every entry starts at a multiple of this. */
    public static final int ENTRY_ALIGNMENT = 16;

    private final Assembler out = new Assembler(TaskCode.ISA);
    private int exit;

    /** Adds a task at the start of a cache line, and returns what {@link #call} takes. */
    public int add(TaskCode task, int arenaPastState) {
        out.align(64);
        int label = out.newLabel();
        out.place(label);
        out.include(task.movedBy(arenaPastState));
        return label;
    }

    /** Adds an entry, whose body calls the methods below, and returns its offset. */
    public int entry(Runnable body) {
        out.align(ENTRY_ALIGNMENT);
        int offset = out.position();
        exit = out.newLabel();
        Layout.enter(out);
        body.run();
        out.place(exit);
        Layout.leave(out);
        return offset;
    }

    public void call(int task) {
        out.call(task);
    }

    /** Ends the entry if the int at an offset from the state is not zero. */
    public void leaveIfSet(int offset) {
        test(Opcode.CMP_I, offset);
        out.jump(Condition.NE, exit);
    }

    /** Runs a body if the byte at an offset is not zero: once, or for as long as that holds. */
    public void whenSet(int offset, boolean repeats, Runnable body) {
        int start = out.newLabel();
        int end = out.newLabel();
        test(Opcode.CMP_I8, offset);
        out.jump(Condition.E, end);
        out.place(start);
        body.run();
        if (repeats) {
            test(Opcode.CMP_I8, offset);
            out.jump(Condition.NE, start);
        }
        out.place(end);
    }

    public byte[] finish() {
        return out.finish(new byte[0]);
    }

    private void test(Opcode comparison, int offset) {
        out.emit(new Instruction(comparison, Registers.NONE, Registers.NONE).at(Address.inArena(offset)));
    }
}
