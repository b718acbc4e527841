package dev.gatun.x86.select;

import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Condition;
import dev.gatun.x86.machine.Form;
import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.MachineBlock;
import dev.gatun.x86.machine.Opcode;
import dev.gatun.x86.machine.Program;
import dev.gatun.x86.machine.Registers;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Merges a load into the one instruction that uses it, if that follows in the same block before anything is
 * stored. With AVX-512 the same goes for a broadcast.
 */
final class MemoryOperands {
    private final Program program;
    private final int[] useCounts;

    /** The loads that could still be moved to the current place, by their results. */
    private final Map<Integer, Instruction> movable = new HashMap<>();

    private MemoryOperands(Program program) {
        this.program = program;
        useCounts = new int[program.registerCount()];
    }

    /** The loads that were merged stay, unused. */
    static void merge(Program program) {
        MemoryOperands pass = new MemoryOperands(program);
        for (MachineBlock block : program.blocks()) pass.countUses(block);
        for (MachineBlock block : program.blocks()) pass.merge(block);
    }

    private void countUses(MachineBlock block) {
        for (Instruction instruction : block.instructions) {
            for (int k = 0; k < instruction.readCount(); k++) {
                if (instruction.read(k) != Registers.NONE) useCounts[instruction.read(k)]++;
            }
        }
        for (MachineBlock.Exit exit : block.exits) {
            for (int argument : exit.arguments()) useCounts[argument]++;
        }
    }

    private void merge(MachineBlock block) {
        movable.clear();
        for (int k = 0; k < block.instructions.size(); k++) {
            Instruction instruction = block.instructions.get(k);
            if (instruction.opcode.form().writesMemory()) {
                movable.clear();
            } else if (comparesByte(instruction, block)) {
                Address address =
                        Objects.requireNonNull(Objects.requireNonNull(movable.get(instruction.inputs[0])).address);
                Instruction merged = new Instruction(Opcode.CMP_I8, Registers.NONE, Registers.NONE)
                        .at(address)
                        .with(instruction.immediate);
                merged.origin = instruction.origin;
                block.instructions.set(k, merged);
            } else if (instruction.address == null) {
                takeLoad(instruction);
            } else if (instruction.mask == Registers.NONE
                    && Registers.isVirtual(instruction.result)
                    && useCounts[instruction.result] == 1) {
                movable.put(instruction.result, instruction);
            }
        }
    }

    /** A byte's sign would change an ordered comparison, so this is only for the conditions that the block's branch asks. */
    private boolean comparesByte(Instruction instruction, MachineBlock block) {
        if (instruction.opcode != Opcode.CMP_I
                || block.exits.size() != 2
                || instruction != block.instructions.getLast()) return false;
        Instruction load = movable.get(instruction.inputs[0]);
        return load != null
                && load.opcode == Opcode.MOVZX_8
                && instruction.immediate == (instruction.immediate & 0xff)
                && (block.condition == Condition.E || block.condition == Condition.NE);
    }

    private void takeLoad(Instruction user) {
        Form form = user.opcode.form();
        int[] inputs = user.inputs;
        int last = inputs.length - 1;
        if (last < 0 || form.field(form.operandOfInput(last)) != 'M') return;
        Instruction load = loadFor(user, inputs[last]);
        if (load == null && lastTwoCommute(user)) {
            load = loadFor(user, inputs[last - 1]);
            if (load != null) inputs[last - 1] = inputs[last];
        }
        if (load == null) return;
        inputs[last] = Registers.NONE;
        user.address = load.address;
        user.broadcast = load.opcode != Opcode.VMOVUPS && load.opcode != Opcode.MOV;
    }

    private static boolean lastTwoCommute(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        return opcode == Opcode.VFMADD231PS
                || opcode == Opcode.VFMADD231PD
                || (opcode.isCommutative() && (opcode.form() == Form.VECTOR_BINARY || opcode.form() == Form.TIED));
    }

    private @Nullable Instruction loadFor(Instruction user, int input) {
        Instruction load = movable.get(input);
        if (load == null || load.opcode == Opcode.VMOVUPS) return load;
        if (load.opcode == Opcode.MOV) {
            Form form = user.opcode.form();
            return (form == Form.TIED || form == Form.COMPARE || user.opcode == Opcode.CMP_I) && load.wide == user.wide
                    ? load
                    : null;
        }
        int bytes = load.opcode == Opcode.VBROADCASTSS
                ? Integer.BYTES
                : load.opcode == Opcode.VBROADCASTSD ? Long.BYTES : -1;
        return user.opcode.encoding(program.isa()).broadcastBytes() == bytes ? load : null;
    }
}
