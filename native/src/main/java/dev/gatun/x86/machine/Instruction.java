package dev.gatun.x86.machine;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One instruction. Its inputs are the operands that it reads, in order; the one that is {@link Registers#NONE} is the
 * address. Until registers are allocated, a tied operand has one register as the result and another as the first input.
 */
public final class Instruction {
    public final Opcode opcode;
    public int result;
    public final int[] inputs;
    public @Nullable Address address;
    public long immediate;
    public boolean wide;
    public @Nullable Condition condition;

    public Instruction(Opcode opcode, int result, int... inputs) {
        this.opcode = opcode;
        this.result = result;
        this.inputs = inputs;
    }

    /** Copies a whole register. */
    public static Instruction move(int to, int from) {
        return new Instruction(to >= Registers.FIRST_VECTOR ? Opcode.VMOVUPS : Opcode.MOV, to, from).wide(true);
    }

    /** Loads a whole register. */
    public static Instruction load(int to, Address from) {
        return move(to, Registers.NONE).at(from);
    }

    /** Stores a whole register. */
    public static Instruction store(Address to, int from) {
        Opcode opcode = from >= Registers.FIRST_VECTOR ? Opcode.VMOVUPS_STORE : Opcode.MOV_STORE;
        return new Instruction(opcode, Registers.NONE, Registers.NONE, from)
                .at(to)
                .wide(true);
    }

    public Instruction at(Address address) {
        this.address = address;
        return this;
    }

    public Instruction with(long immediate) {
        this.immediate = immediate;
        return this;
    }

    public Instruction when(Condition condition) {
        this.condition = condition;
        return this;
    }

    /** Chooses the 64-bit version, if the opcode has one. */
    public Instruction wide(boolean wide) {
        this.wide = wide && opcode.isSized();
        return this;
    }

    /** A copy with another result. */
    public Instruction into(int register) {
        Instruction copy = new Instruction(opcode, register, inputs.clone())
                .with(immediate)
                .wide(wide);
        copy.address = address;
        copy.condition = condition;
        return copy;
    }

    /** How many places {@link #read} has. */
    public int readCount() {
        return address == null ? inputs.length : inputs.length + 2;
    }

    /** The inputs, then the address's base and index. Any of them may be {@link Registers#NONE}. */
    public int read(int k) {
        if (k < inputs.length) return inputs[k];
        Address memory = Objects.requireNonNull(address);
        return k == inputs.length ? memory.base() : memory.index();
    }
}
