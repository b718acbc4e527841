package dev.gatun.x86;

import dev.gatun.x86.encode.Assembler;
import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.Opcode;
import dev.gatun.x86.machine.Registers;
import java.util.ArrayList;
import java.util.List;

/** Small pieces of code that the runtime needs besides kernels. They use only what every x86-64 processor has. */
public final class Stubs {
    private Stubs() {}

    /**
     * The C function {@code void (long arena, long begin, long end, long kernel, void *h0, ...)}, with {@link
     * Abi#HEAP_ARRAYS} addresses. It stores each where the arena's table says, and jumps to the kernel. Java arrays reach
     * a kernel this way, since their addresses exist only as the arguments of a call.
     */
    public static Image heapEntry() {
        List<Instruction> code = new ArrayList<>();
        for (int k = 0; k < Abi.HEAP_ARRAYS; k++) {
            // Two of them come in registers, and the rest on the stack, above the return address.
            int address = k == 1 ? Registers.R9 : Registers.R8;
            if (k >= 2) code.add(Instruction.load(address, Address.at(Registers.RSP, Long.BYTES * (k - 1))));
            code.add(Instruction.load(Registers.RAX, Address.inArena(Abi.HEAP_TABLE_OFFSET + Integer.BYTES * k))
                    .wide(false));
            code.add(Instruction.store(new Address(Registers.ARENA, Registers.RAX, 1, 0), address));
        }
        code.add(new Instruction(Opcode.JMP, Registers.NONE, Registers.RCX));
        return assemble(code);
    }

    /** The C function {@code void (int *out, long leaf, long subleaf)}, which stores EAX, EBX, ECX and EDX of CPUID. */
    public static Image cpuid() {
        return assemble(List.of(
                new Instruction(Opcode.PUSH, Registers.NONE, Registers.RBX),
                Instruction.move(Registers.RAX, Registers.RSI),
                Instruction.move(Registers.RCX, Registers.RDX),
                new Instruction(Opcode.CPUID, Registers.NONE),
                storeInt(0, Registers.RAX),
                storeInt(1, Registers.RBX),
                storeInt(2, Registers.RCX),
                storeInt(3, Registers.RDX),
                new Instruction(Opcode.POP, Registers.RBX),
                new Instruction(Opcode.RET, Registers.NONE)));
    }

    /** The C function {@code void (long *out, long, long)}, which stores XCR0. It may run only if CPUID shows OSXSAVE. */
    public static Image xcr0() {
        return assemble(List.of(
                new Instruction(Opcode.MOV_I, Registers.RCX),
                new Instruction(Opcode.XGETBV, Registers.NONE).with(0xd0),
                storeInt(0, Registers.RAX),
                storeInt(1, Registers.RDX),
                new Instruction(Opcode.RET, Registers.NONE)));
    }

    private static Instruction storeInt(int index, int register) {
        return Instruction.store(Address.at(Registers.RDI, Integer.BYTES * index), register)
                .wide(false);
    }

    private static Image assemble(List<Instruction> code) {
        Assembler assembler = new Assembler(Isa.AVX2);
        for (Instruction instruction : code) assembler.emit(instruction);
        return new Image(assembler.finish(new byte[0]), 0);
    }
}
