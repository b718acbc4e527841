package dev.gatun.x86.encode;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.dec.ByteArrayCodeReader;
import com.github.icedland.iced.x86.dec.Decoder;
import com.github.icedland.iced.x86.fmt.StringOutput;
import com.github.icedland.iced.x86.fmt.intel.IntelFormatter;
import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Condition;
import dev.gatun.x86.machine.Form;
import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.Opcode;
import dev.gatun.x86.machine.Registers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every row of the table, with every register and many addresses, must decode in iced-x86 to what it was made from. */
class AssemblerTest {
    private static final int[] DISPLACEMENTS = {0, 1, -128, 127, 128, -129, 1 << 24};

    @ParameterizedTest
    @EnumSource(Opcode.class)
    void aRowDecodesToItsMnemonicAndOperands(Opcode opcode) {
        Random random = new Random(opcode.name().hashCode());
        for (int trial = 0; trial < 600; trial++) check(random(opcode, random));
    }

    @Test
    void jumpsReachTheirLabelsAcrossPadding() {
        for (Condition condition : Condition.values()) {
            Assembler assembler = new Assembler();
            int start = assembler.newLabel();
            int end = assembler.newLabel();
            assembler.place(start);
            assembler.jump(condition, end);
            assembler.jump(null, start);
            assembler.align(32);
            assembler.place(end);
            Decoder decoder = new Decoder(64, new ByteArrayCodeReader(assembler.finish(new byte[0])));
            var forward = decoder.decode();
            assertEquals("J" + condition, mnemonic(forward));
            assertEquals(32, forward.getNearBranchTarget());
            assertEquals(0, decoder.decode().getNearBranchTarget());
            while (decoder.getIP() < 32) assertEquals("NOP", mnemonic(decoder.decode()));
        }
    }

    private static Instruction random(Opcode opcode, Random random) {
        Form form = opcode.form();
        List<Integer> numbers = new ArrayList<>(IntStream.range(0, 16).boxed().toList());
        Collections.shuffle(numbers, random);
        int[] operands = new int[form.operandCount()];
        Address address = null;
        for (int k = 0; k < operands.length; k++) {
            operands[k] = numbers.get(k) + (form.isVector(k) ? Registers.FIRST_VECTOR : 0);
            if (form.field(k) == 'A' || (form.field(k) == 'M' && random.nextBoolean())) {
                address = address(form == Form.GATHER ? operands[k] : Registers.NONE, random);
                operands[k] = Registers.NONE;
            }
        }
        int[] inputs = Arrays.copyOfRange(operands, Math.min(form.operandOfInput(0), operands.length), operands.length);
        Instruction instruction = new Instruction(opcode, form.hasResult() ? operands[0] : Registers.NONE, inputs);
        instruction.address = address;
        if (opcode.isConditional())
            instruction.when(List.of(Condition.values()).get(random.nextInt(Condition.values().length)));
        // Comparisons with a small immediate have mnemonics of their own.
        long immediate = opcode == Opcode.XGETBV ? 0xd0 : random.nextLong() | 0x20;
        return instruction.with(immediate).wide(random.nextBoolean() && !hasOneSize(opcode));
    }

    private static boolean hasOneSize(Opcode opcode) {
        return EnumSet.of(
                        Opcode.MOV_STORE8,
                        Opcode.MOV_STORE16,
                        Opcode.SET,
                        Opcode.PUSH,
                        Opcode.POP,
                        Opcode.JMP,
                        Opcode.RET)
                .contains(opcode);
    }

    private static Address address(int vectorIndex, Random random) {
        int displacement = DISPLACEMENTS[random.nextInt(DISPLACEMENTS.length)];
        if (vectorIndex == Registers.NONE && random.nextInt(8) == 0) return Address.inConstants(displacement);
        int index = vectorIndex != Registers.NONE ? vectorIndex : random.nextInt(16);
        if (index == Registers.RSP) return Address.at(random.nextInt(16), displacement);
        return new Address(random.nextInt(16), index, 1 << random.nextInt(4), displacement);
    }

    private static void check(Instruction made) {
        Assembler assembler = new Assembler();
        assembler.emit(made);
        byte[] bytes = assembler.finish(new byte[0]);
        var decoded = new Decoder(64, new ByteArrayCodeReader(bytes)).decode();
        String context = HexFormat.of().formatHex(bytes) + " " + decoded;
        assertFalse(decoded.isInvalid(), context);
        assertEquals(bytes.length, decoded.getLength(), context);
        String name = made.opcode.name().replaceAll("_.*", "") + (made.condition == null ? "" : made.condition);
        assertEquals(name.equals("CDQ") && made.wide ? "CQO" : name, mnemonic(decoded), context);

        Form form = made.opcode.form();
        int immediateBytes =
                made.opcode == Opcode.XGETBV ? 0 : made.opcode.encoding().immediateBytes();
        assertEquals(form.operandCount() + Math.min(immediateBytes, 1), decoded.getOpCount(), context);
        int widest = 0;
        for (int k = 0; k < form.operandCount(); k++) {
            int register = k == 0 && form.hasResult() ? made.result : made.inputs[k - form.operandOfInput(0)];
            assertEquals(register == Registers.NONE ? OpKind.MEMORY : OpKind.REGISTER, decoded.getOpKind(k), context);
            if (register == Registers.NONE) continue;
            assertEquals(register, number(decoded.getOpRegister(k)), context);
            widest = Math.max(widest, Register.getSize(decoded.getOpRegister(k)));
        }
        boolean hasRegisters = widest > 0 && !hasOneSize(made.opcode);
        if (hasRegisters && made.opcode.isSized())
            assertEquals(made.wide || made.opcode.encoding().w() ? 8 : 4, widest, context);
        if (hasRegisters && !made.opcode.isSized() && !made.opcode.name().matches(".*(PD2|QPS).*")) {
            // A conversion from doubles in memory, and a gather of floats by longs, have no whole register operand.
            assertEquals(made.opcode.encoding().is256() ? 32 : 16, widest, context);
        }
        if (immediateBytes > 0) {
            long mask = -1L >>> (64 - 8 * immediateBytes);
            assertEquals(made.immediate & mask, decoded.getImmediate(form.operandCount()) & mask, context);
        }
        Address address = made.address;
        if (address == null) return;
        if (address.base() == Registers.NONE) {
            assertTrue(decoded.isIPRelativeMemoryOperand(), context);
            assertEquals((long) bytes.length + address.displacement(), decoded.ipRelativeMemoryAddress(), context);
        } else {
            Address found = new Address(
                    number(decoded.getMemoryBase()),
                    number(decoded.getMemoryIndex()),
                    decoded.getMemoryIndexScale(),
                    (int) decoded.getMemoryDisplacement64());
            assertEquals(address, found, context);
        }
    }

    private static int number(int register) {
        if (register == Register.NONE) return Registers.NONE;
        assertFalse(register >= Register.AH && register <= Register.BH);
        int whole = Register.getFullRegister(register);
        return Register.isGPR(register) ? whole - Register.RAX : whole - Register.ZMM0 + Registers.FIRST_VECTOR;
    }

    private static String mnemonic(com.github.icedland.iced.x86.Instruction decoded) {
        StringOutput text = new StringOutput();
        new IntelFormatter().formatMnemonic(decoded, text);
        return text.toString().toUpperCase(Locale.ROOT);
    }
}
