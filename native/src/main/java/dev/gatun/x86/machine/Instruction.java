package dev.gatun.x86.machine;

import dev.gatun.jit.ir.Node;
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

    /** The write mask. Lanes outside it give zero, and touch no memory. */
    public int mask = Registers.NONE;

    /** Whether the address is that of one element, which stands for every lane. */
    public boolean broadcast;

    /** The operation that this was selected for. */
    public @Nullable Node origin;

    public Instruction(Opcode opcode, int result, int... inputs) {
        this.opcode = opcode;
        this.result = result;
        this.inputs = inputs;
    }

    /** Copies a whole register. */
    public static Instruction move(int to, int from) {
        Opcode opcode = switch (Bank.of(to)) {
            case GENERAL -> Opcode.MOV;
            case VECTOR -> Opcode.VMOVUPS;
            case MASK -> Opcode.KMOVW;
        };
        return new Instruction(opcode, to, from).wide(true);
    }

    /** Loads a whole register. */
    public static Instruction load(int to, Address from) {
        return move(to, Registers.NONE).at(from);
    }

    /** Stores a whole register. */
    public static Instruction store(Address to, int from) {
        Opcode opcode = switch (Bank.of(from)) {
            case GENERAL -> Opcode.MOV_STORE;
            case VECTOR -> Opcode.VMOVUPS_STORE;
            case MASK -> Opcode.KMOVW_STORE;
        };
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

    public Instruction under(int mask) {
        this.mask = mask;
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

    /** A copy of an instruction that has no mask, with another result. */
    public Instruction into(int register) {
        Instruction copy = new Instruction(opcode, register, inputs.clone())
                .with(immediate)
                .wide(wide);
        copy.address = address;
        copy.condition = condition;
        return copy;
    }

    /** The register that is the form's given operand, or {@link Registers#NONE} for the address. */
    public int operand(int k) {
        Form form = opcode.form();
        return k == 0 && form.hasResult() ? result : inputs[k - form.operandOfInput(0)];
    }

    /** How many places {@link #read} has. */
    public int readCount() {
        return inputs.length + (address == null ? 1 : 3);
    }

    /** The inputs, the mask, then the address's base and index. Any of them may be {@link Registers#NONE}. */
    public int read(int k) {
        if (k <= inputs.length) return k < inputs.length ? inputs[k] : mask;
        Address memory = Objects.requireNonNull(address);
        return k == inputs.length + 1 ? memory.base() : memory.index();
    }
}
