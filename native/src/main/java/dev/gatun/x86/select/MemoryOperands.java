package dev.gatun.x86.select;

import dev.gatun.x86.machine.Form;
import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.MachineBlock;
import dev.gatun.x86.machine.Opcode;
import dev.gatun.x86.machine.Program;
import dev.gatun.x86.machine.Registers;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Merges the load of a vector into the one instruction that uses it, if that follows in the same block before anything is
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
        for (Instruction instruction : block.instructions) {
            if (instruction.opcode.form().writesMemory()) {
                movable.clear();
            } else if (instruction.address == null) {
                takeLoad(instruction);
            } else if (instruction.mask == Registers.NONE
                    && Registers.isVirtual(instruction.result)
                    && useCounts[instruction.result] == 1) {
                movable.put(instruction.result, instruction);
            }
        }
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
        user.broadcast = load.opcode != Opcode.VMOVUPS;
    }

    private static boolean lastTwoCommute(Instruction instruction) {
        Opcode opcode = instruction.opcode;
        return opcode == Opcode.VFMADD231PS
                || opcode == Opcode.VFMADD231PD
                || (opcode.isCommutative() && opcode.form() == Form.VECTOR_BINARY);
    }

    private @Nullable Instruction loadFor(Instruction user, int input) {
        Instruction load = movable.get(input);
        if (load == null || load.opcode == Opcode.VMOVUPS) return load;
        int bytes = load.opcode == Opcode.VBROADCASTSS
                ? Integer.BYTES
                : load.opcode == Opcode.VBROADCASTSD ? Long.BYTES : -1;
        return user.opcode.encoding(program.isa()).broadcastBytes() == bytes ? load : null;
    }
}
