package dev.gatun.x86.machine;

import dev.gatun.x86.Isa;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A function in machine code, in SSA form until its registers are allocated. Only the back edges of loops lead to an
 * earlier block, and each loop's blocks are together.
 */
public final class Program {

    /**
     * How to get a value that no instruction defines, such as a constant, wherever it is needed.
     *
     * @param memory where an instruction can read it without a register, if anywhere
     * @param elementSizes 0 if all of the value is there, or else the sum of the sizes of element that it repeats
     */
    public record Source(Instruction load, @Nullable Address memory, int elementSizes) {
        public Source(Instruction load) {
            this(load, null, 0);
        }
    }

    private final List<MachineBlock> blocks = new ArrayList<>();
    private final List<Bank> banks = new ArrayList<>();
    private final Map<Integer, Source> sources = new HashMap<>();
    private final ByteArrayOutputStream constants = new ByteArrayOutputStream();
    private final Isa isa;

    private int arenaBytes;

    /** A program whose own part of the arena starts at the given offset. */
    public Program(int arenaStart, Isa isa) {
        this.isa = isa;
        arenaBytes = arenaStart;
    }

    public Isa isa() {
        return isa;
    }

    public List<MachineBlock> blocks() {
        return blocks;
    }

    public MachineBlock newBlock(boolean cold) {
        blocks.add(new MachineBlock(blocks.size(), cold));
        return blocks.getLast();
    }

    public int newRegister(Bank bank) {
        banks.add(bank);
        return registerCount() - 1;
    }

    /** A virtual register that is loaded where it is needed. */
    public int newRegister(Source source) {
        sources.put(registerCount(), source);
        return newRegister(source.load().opcode.form().bank(0));
    }

    public int registerCount() {
        return Registers.FIRST_VIRTUAL + banks.size();
    }

    /** The bank of a real or virtual register. */
    public Bank bank(int register) {
        return Registers.isVirtual(register) ? banks.get(register - Registers.FIRST_VIRTUAL) : Bank.of(register);
    }

    public @Nullable Source source(int virtual) {
        return sources.get(virtual);
    }

    /** Takes space in the arena, aligned to its own size, which is a power of two. */
    public Address reserve(int bytes) {
        int offset = (arenaBytes + bytes - 1) & -bytes;
        arenaBytes = offset + bytes;
        return Address.inArena(offset);
    }

    public int arenaBytes() {
        return arenaBytes;
    }

    /** Adds constant data, in whole words, and aligned for vectors unless it is shorter than one. */
    public Address addConstant(byte[] bytes) {
        int alignment = bytes.length < isa.vectorBytes() ? Long.BYTES : isa.vectorBytes();
        constants.writeBytes(new byte[-constants.size() & (alignment - 1)]);
        Address address = Address.inConstants(constants.size());
        constants.writeBytes(Arrays.copyOf(bytes, (bytes.length + Long.BYTES - 1) & -Long.BYTES));
        return address;
    }

    public byte[] constants() {
        return constants.toByteArray();
    }
}
