package dev.gatun.x86.select;

import dev.gatun.jit.ir.Type;
import dev.gatun.x86.Isa;
import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Form;
import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.MachineBlock;
import dev.gatun.x86.machine.Opcode;
import dev.gatun.x86.machine.Program;
import dev.gatun.x86.machine.Registers;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Appends instructions to the current block, and keeps one virtual register for each constant. */
final class Emitter {
    private final Program program;
    private final Map<Long, Integer> generalConstants = new HashMap<>();
    private final Map<Long, Integer> vectorConstants = new HashMap<>();
    private List<Instruction> instructions = new ArrayList<>();

    Emitter(Program program) {
        this.program = program;
    }

    Program program() {
        return program;
    }

    Isa isa() {
        return program.isa();
    }

    void moveTo(MachineBlock block) {
        instructions = block.instructions;
    }

    Instruction add(Instruction instruction) {
        instructions.add(instruction);
        return instruction;
    }

    /** Adds an instruction, with a new register for its result if it has one. */
    Instruction add(Opcode opcode, int... inputs) {
        Form form = opcode.form();
        return add(new Instruction(
                opcode, form.hasResult() ? program.newRegister(form.isVector(0)) : Registers.NONE, inputs));
    }

    int load(Opcode opcode, Address from) {
        return add(opcode, Registers.NONE).at(from).result;
    }

    Instruction store(Opcode opcode, Address to, int value) {
        return add(opcode, Registers.NONE, value).at(to);
    }

    int template(String text, Type type, int... operands) {
        return Template.of(text, type).emit(this, type, 0, operands);
    }

    /** A register that is loaded from memory wherever it is needed. */
    int loaded(Opcode opcode, Address from) {
        boolean whole = opcode == Opcode.MOV || opcode == Opcode.VMOVUPS;
        Instruction load =
                new Instruction(opcode, Registers.NONE, Registers.NONE).at(from).wide(true);
        return program.newRegister(new Program.Source(load, whole ? from : null));
    }

    int generalConstant(long value) {
        return generalConstants.computeIfAbsent(value, _ -> {
            Instruction load = new Instruction(value == (int) value ? Opcode.MOV_I : Opcode.MOV_LONG, Registers.NONE);
            return program.newRegister(new Program.Source(load.with(value).wide(value < 0), null));
        });
    }

    /** A vector with the same bits in each lane of 64 bits if it is wide, or else of 32. */
    int vectorConstant(boolean wide, long bits) {
        long pattern = wide ? bits : bits << 32 | (bits & 0xffffffffL);
        return vectorConstants.computeIfAbsent(pattern, _ -> vectorConstant(pattern, pattern, pattern, pattern));
    }

    int vectorConstant(long first, long second, long third, long fourth) {
        ByteBuffer bytes = ByteBuffer.allocate(Program.VECTOR_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        return loaded(
                Opcode.VMOVUPS,
                program.addConstant(bytes.putLong(first)
                        .putLong(second)
                        .putLong(third)
                        .putLong(fourth)
                        .array()));
    }

    /** A vector with a general register's value in each lane. */
    int broadcast(boolean wide, int general) {
        return add(
                        wide ? Opcode.VBROADCASTSD : Opcode.VBROADCASTSS,
                        add(wide ? Opcode.VMOVQ : Opcode.VMOVD, general).result)
                .result;
    }

    /** Lane 0 of a vector, in a general register. */
    int first(boolean wide, int vector) {
        return add(wide ? Opcode.VMOVQ_OUT : Opcode.VMOVD_OUT, vector).result;
    }

    /** The lower (0) or upper (1) 128 bits of a vector, as the low bits of a register. */
    int half(int vector, int which) {
        return which == 0 ? vector : add(Opcode.VEXTRACTI128, vector).with(1).result;
    }

    /** The low 128 bits of two registers, as one vector. */
    int join(int lower, int upper) {
        return add(Opcode.VINSERTI128, lower, upper).with(1).result;
    }

    /** Eight 32-bit lanes, converted by the opcode to two halves. */
    int[] widen(Opcode opcode, int vector) {
        return new int[] {add(opcode, vector).result, add(opcode, half(vector, 1)).result};
    }
}
