package dev.gatun.x86.machine;

import dev.gatun.x86.Isa;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A function in machine code, in SSA form until its registers are allocated. Only the back edges of loops lead to an
 * earlier block, and each loop's blocks are together.
 */
public final class Program {
    public static final int VECTOR_BYTES = 32;

    /**
     * How to get a value that no instruction defines, such as a constant, wherever it is needed.
     *
     * @param memory where an instruction can read it without a register, if anywhere
     */
    public record Source(Instruction load, @Nullable Address memory) {}

    private final List<MachineBlock> blocks = new ArrayList<>();
    private final BitSet vectors = new BitSet();
    private final Map<Integer, Source> sources = new HashMap<>();
    private final ByteArrayOutputStream constants = new ByteArrayOutputStream();
    private final Isa isa;
    private int registerCount = Registers.FIRST_VIRTUAL;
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

    public int newRegister(boolean vector) {
        vectors.set(registerCount, vector);
        return registerCount++;
    }

    /** A virtual register that is loaded where it is needed. */
    public int newRegister(Source source) {
        sources.put(registerCount, source);
        return newRegister(source.load().opcode.form().isVector(0));
    }

    public int registerCount() {
        return registerCount;
    }

    public boolean isVector(int virtual) {
        return vectors.get(virtual);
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

    /** Adds constant data, aligned for vectors. */
    public Address addConstant(byte[] bytes) {
        Address address = Address.inConstants(constants.size());
        constants.writeBytes(Arrays.copyOf(bytes, (bytes.length + VECTOR_BYTES - 1) & -VECTOR_BYTES));
        return address;
    }

    public byte[] constants() {
        return constants.toByteArray();
    }
}
