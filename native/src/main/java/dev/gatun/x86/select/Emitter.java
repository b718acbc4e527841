package dev.gatun.x86.select;

import dev.gatun.jit.ir.Node;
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
import org.jspecify.annotations.Nullable;

/** Appends instructions to the current block, and keeps one virtual register for each constant. */
final class Emitter {
    private final Program program;
    private final VectorRules rules;
    private final Map<Long, Integer> generalConstants = new HashMap<>();
    private final Map<Long, Integer> vectorConstants = new HashMap<>();
    private List<Instruction> instructions = new ArrayList<>();

    private @Nullable Node origin;
    private int evenLanes = Registers.NONE;

    Emitter(Program program) {
        this.program = program;
        rules = VectorRules.of(program.isa());
    }

    VectorRules rules() {
        return rules;
    }

    boolean isAvx512() {
        return isa() == Isa.AVX512;
    }

    /** Names the operation that the next instructions are for. */
    void at(@Nullable Node origin) {
        this.origin = origin;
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
        instruction.origin = origin;
        instructions.add(instruction);
        return instruction;
    }

    /** Adds an instruction, with a new register for its result if it has one. */
    Instruction add(Opcode opcode, int... inputs) {
        Form form = opcode.form();
        return add(
                new Instruction(opcode, form.hasResult() ? program.newRegister(form.bank(0)) : Registers.NONE, inputs));
    }

    Instruction load(Opcode opcode, Address from) {
        return add(opcode, Registers.NONE).at(from);
    }

    Instruction store(Opcode opcode, Address to, int value) {
        return add(opcode, Registers.NONE, value).at(to);
    }

    int template(String text, Type type, int... operands) {
        return Template.of(text, type).emit(this, type, 0, operands);
    }

    /** Applies a rule to each half. {@code count} is the value of its n. */
    int[] each(String rule, Type type, long count, int[]... operands) {
        return Template.of(rule, type).emitHalves(this, type, count, operands);
    }

    /** A register that is loaded from memory wherever it is needed. */
    int loaded(Opcode opcode, Address from) {
        return loaded(
                opcode,
                from,
                opcode == Opcode.VBROADCASTSS ? Integer.BYTES : opcode == Opcode.VBROADCASTSD ? Long.BYTES : 0);
    }

    private int loaded(Opcode opcode, Address from, int elementSizes) {
        Instruction load =
                new Instruction(opcode, Registers.NONE, Registers.NONE).at(from).wide(true);
        return program.newRegister(new Program.Source(load, opcode == Opcode.LEA ? null : from, elementSizes));
    }

    int generalConstant(long value) {
        return generalConstants.computeIfAbsent(value, _ -> {
            Instruction load = new Instruction(value == (int) value ? Opcode.MOV_I : Opcode.MOV_LONG, Registers.NONE);
            return program.newRegister(new Program.Source(load.with(value).wide(value < 0)));
        });
    }

    /** A vector with the same bits in each lane of 64 bits if it is wide, or else of 32. */
    int vectorConstant(boolean wide, long bits) {
        long pattern = wide ? bits : bits << 32 | (bits & 0xffffffffL);
        return vectorConstants.computeIfAbsent(pattern, _ -> {
            if (!isAvx512()) return sequence(true, pattern, 0);
            byte[] word = ByteBuffer.allocate(Long.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(pattern)
                    .array();
            int sizes = Long.BYTES + ((int) pattern == (int) (pattern >> 32) ? Integer.BYTES : 0);
            return loaded(Opcode.VBROADCASTSD, program.addConstant(word), sizes);
        });
    }

    /** A constant register whose lanes, of 64 bits if it is wide or else of 32, go up in equal steps. */
    int sequence(boolean wide, long first, long step) {
        ByteBuffer bytes = ByteBuffer.allocate(isa().vectorBytes()).order(ByteOrder.LITTLE_ENDIAN);
        for (long value = first; bytes.hasRemaining(); value += step) {
            if (wide) bytes.putLong(value);
            else bytes.putInt((int) value);
        }
        return loaded(Opcode.VMOVUPS, program.addConstant(bytes.array()));
    }

    /** The mask of all lanes or of none. */
    int maskConstant(boolean all) {
        if (!isAvx512()) return vectorConstant(false, all ? -1 : 0);
        Opcode opcode = all ? Opcode.KXNORW : Opcode.KXORW;
        return program.newRegister(new Program.Source(
                new Instruction(opcode, Registers.NONE, Registers.SPARE_MASK, Registers.SPARE_MASK)));
    }

    /** A vector with a general register's value in each lane. */
    int broadcast(boolean wide, int general) {
        if (isAvx512()) return add(wide ? Opcode.VPBROADCASTQ : Opcode.VPBROADCASTD, general).result;
        return add(
                        wide ? Opcode.VBROADCASTSD : Opcode.VBROADCASTSS,
                        add(wide ? Opcode.VMOVQ : Opcode.VMOVD, general).result)
                .result;
    }

    /** Lane 0 of a vector, in a general register. */
    int first(boolean wide, int vector) {
        return add(wide ? Opcode.VMOVQ_OUT : Opcode.VMOVD_OUT, vector).result;
    }

    /** The lower (0) or upper (1) half of a register, as the lower half of one. */
    int half(int vector, int which) {
        return which == 0
                ? vector
                : add(isAvx512() ? Opcode.VEXTRACTI64X4 : Opcode.VEXTRACTI128, vector)
                        .with(1)
                        .result;
    }

    /** The lower halves of two registers, as one. */
    int join(int lower, int upper) {
        return add(isAvx512() ? Opcode.VINSERTI64X4 : Opcode.VINSERTI128, lower, upper)
                .with(1)
                .result;
    }

    /** Lanes of 32 bits, converted by the rule to two halves. */
    int[] widen(String rule, int vector) {
        return new int[] {template(rule, Type.VI32, vector), template(rule, Type.VI32, half(vector, 1))};
    }

    /** The low 32 bits of the lanes of two halves. */
    int narrow(int[] halves) {
        if (!isAvx512()) return template(Avx2Rules.NARROW, Type.VI32, halves);
        if (evenLanes == Registers.NONE) evenLanes = sequence(false, 0, 2);
        return add(Opcode.VPERMT2D, halves[0], evenLanes, halves[1]).result;
    }
}
