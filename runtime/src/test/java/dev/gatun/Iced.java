package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.github.icedland.iced.x86.Code;
import com.github.icedland.iced.x86.EncodingKind;
import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.MemorySize;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.OpKind;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.dec.ByteArrayCodeReader;
import com.github.icedland.iced.x86.dec.Decoder;
import dev.gatun.jit.ir.Function;
import dev.gatun.x86.Isa;
import dev.gatun.x86.X86Compiler;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The disassembler iced-x86, which checks code for AVX-512 on a machine that cannot run it. */
final class Iced {
    /** The code is never run, so its spills may lie anywhere. */
    private static final int SLOT_COUNT = 1024;

    private Iced() {}

    /**
     * Compiles a kernel for AVX-512, and requires that every path through it is made of valid instructions up to a return.
     * Among the invalid ones are a gather into its own indexes and a scatter without a mask.
     */
    static void decode(Function function) {
        byte[] code =
                X86Compiler.compile(function, SLOT_COUNT, Isa.AVX512, true).code();
        BitSet seen = new BitSet();
        Deque<Integer> pending = new ArrayDeque<>(List.of(0));
        ByteArrayCodeReader reader = new ByteArrayCodeReader(code);
        Decoder decoder = new Decoder(64, reader);
        while (!pending.isEmpty()) {
            int at = pending.pop();
            if (seen.get(at)) continue;
            seen.set(at);
            reader.setPosition(at);
            decoder.setIP(at);
            Instruction instruction = decoder.decode();
            Supplier<String> context = () -> function.name() + " has " + instruction + " at " + at;
            assertFalse(instruction.isInvalid() || instruction.getCode() == Code.INT3, context);
            assertTrue(instruction.getEncoding() == EncodingKind.EVEX || !hasVector(instruction), context);
            if (instruction.isIPRelativeMemoryOperand()) {
                long end = instruction.ipRelativeMemoryAddress() + MemorySize.getSize(instruction.getMemorySize());
                assertTrue(instruction.ipRelativeMemoryAddress() > at && end <= code.length, context);
            }
            if (instruction.getOp0Kind() == OpKind.NEAR_BRANCH64) pending.push((int) instruction.getNearBranchTarget());
            int mnemonic = instruction.getMnemonic();
            if (mnemonic != Mnemonic.RET && mnemonic != Mnemonic.JMP) pending.push((int) instruction.getNextIP());
        }
    }

    private static boolean hasVector(Instruction instruction) {
        return IntStream.range(0, instruction.getOpCount())
                .anyMatch(k -> Register.isVectorRegister(instruction.getOpRegister(k)));
    }
}
