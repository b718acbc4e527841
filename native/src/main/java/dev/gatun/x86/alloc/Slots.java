package dev.gatun.x86.alloc;

import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Bank;
import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.MachineBlock;
import dev.gatun.x86.machine.Opcode;
import dev.gatun.x86.machine.Program;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * The places in the arena of values that are not in registers. They are laid out last: a value that is stored but never
 * read back gets none and loses its stores, and values that live within one block share theirs.
 */
final class Slots {
    private final Program program;
    private final Liveness liveness;
    /** The instructions that use each value's slot. */
    private final Map<Integer, List<Instruction>> users = new HashMap<>();

    private final Set<Instruction> stores = Collections.newSetFromMap(new IdentityHashMap<>());
    private final BitSet read = new BitSet();
    private final int[] definedAt;

    Slots(Program program, Liveness liveness) {
        this.program = program;
        this.liveness = liveness;
        definedAt = new int[program.registerCount()];
    }

    /** Notes where an instruction defines a value. Parameters are written on edges, and never share a slot. */
    void define(int value, int position) {
        definedAt[value] = position + 1;
    }

    /** Whether an instruction can take the value as its memory operand. */
    boolean isReadable(int value, Opcode opcode) {
        Program.Source source = program.source(value);
        if (source == null) return true;
        int sizes = source.elementSizes();
        return source.memory() != null
                && (sizes == 0 || (sizes & opcode.encoding(program.isa()).broadcastBytes()) != 0);
    }

    /** Makes the value the instruction's memory operand. */
    Instruction read(int value, Instruction instruction) {
        Program.Source source = program.source(value);
        if (source != null) {
            instruction.broadcast = source.elementSizes() != 0;
            return instruction.at(Objects.requireNonNull(source.memory()));
        }
        read.set(value);
        return use(value, instruction);
    }

    Instruction load(int register, int value) {
        Program.Source source = program.source(value);
        return source != null
                ? source.load().into(register)
                : read(value, Instruction.load(register, Address.inArena(0)));
    }

    Instruction store(int value, int register) {
        Instruction store = use(value, Instruction.store(Address.inArena(0), register));
        stores.add(store);
        return store;
    }

    private Instruction use(int value, Instruction instruction) {
        users.computeIfAbsent(value, _ -> new ArrayList<>()).add(instruction);
        return instruction;
    }

    void layOut() {
        List<Integer> values = new ArrayList<>();
        for (int value = read.nextSetBit(0); value >= 0; value = read.nextSetBit(value + 1)) values.add(value);
        values.sort(Comparator.comparingInt(value -> definedAt[value]));
        // The shared slots of each bank, by the position after which they are free.
        Map<Bank, TreeMap<Long, Address>> shared = new EnumMap<>(Bank.class);
        for (int value : values) {
            boolean shares = definedAt[value] > 0 && liveness.isLocal(value);
            TreeMap<Long, Address> pool = shared.computeIfAbsent(program.bank(value), _ -> new TreeMap<>());
            Address slot = shares && !pool.isEmpty() && pool.firstKey() >> 32 < definedAt[value] - 1L
                    ? Objects.requireNonNull(pool.pollFirstEntry()).getValue()
                    : program.reserve(program.bank(value).bytes(program.isa()));
            if (shares) pool.put((long) liveness.lastUse(value) << 32 | value, slot);
            for (Instruction user : Objects.requireNonNull(users.get(value))) stores.remove(user.at(slot));
        }
        for (MachineBlock block : program.blocks()) {
            block.instructions.removeIf(stores::contains);
            for (MachineBlock.Exit exit : block.exits) exit.moves().removeIf(stores::contains);
        }
    }
}
