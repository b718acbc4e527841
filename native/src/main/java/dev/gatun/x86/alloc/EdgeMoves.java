package dev.gatun.x86.alloc;

import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Bank;
import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.MachineBlock;
import dev.gatun.x86.machine.Program;
import dev.gatun.x86.machine.Registers;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The moves on one edge that take every value from where its source leaves it to where its target expects it.
 *
 * <p>A place is a register's number, or a virtual register's number for that value's slot. The moves are parallel: one
 * is made when no other still reads its destination, and a cycle is broken through a register that is never allocated.
 */
final class EdgeMoves {
    private final Program program;
    private final Slots slots;
    private final List<Instruction> out;
    /** The source of each destination, and how many moves still read each place. */
    private final Map<Integer, Integer> sources = new LinkedHashMap<>();

    private final Map<Integer, Integer> readers = new HashMap<>();

    private EdgeMoves(Program program, Slots slots, List<Instruction> out) {
        this.program = program;
        this.slots = slots;
        this.out = out;
    }

    static void write(
            Program program,
            Slots slots,
            MachineBlock.Exit exit,
            Assignment before,
            Assignment after,
            Liveness liveness) {
        EdgeMoves moves = new EdgeMoves(program, slots, exit.moves());
        // Only a value that one of the two sides has in a register can need to move.
        for (int register = 0; register < Registers.FIRST_VIRTUAL; register++) {
            int wanted = after.valueIn(register);
            if ((after.occupied() >> register & 1) != 0 && liveness.isLiveIn(exit.target(), wanted)) {
                moves.add(register, placeOf(wanted, before));
            }
            int held = before.valueIn(register);
            if ((before.occupied() >> register & 1) != 0 && liveness.isLiveIn(exit.target(), held)) {
                if (after.isInSlot(held) && !before.isInSlot(held)) moves.add(held, register);
            }
        }
        for (int k = 0; k < exit.arguments().size(); k++) {
            moves.add(
                    placeOf(exit.target().parameters.get(k), after),
                    placeOf(exit.arguments().get(k), before));
        }
        moves.order();
    }

    private static int placeOf(int value, Assignment assignment) {
        int register = assignment.registerOf(value);
        return register == Registers.NONE ? value : register;
    }

    private void add(int to, int from) {
        if (to == from) return;
        sources.put(to, from);
        readers.merge(from, 1, Integer::sum);
    }

    private void order() {
        for (int to : List.copyOf(sources.keySet())) unwind(to);
        while (!sources.isEmpty()) {
            int start = sources.keySet().iterator().next();
            Bank bank = program.bank(start);
            // A bank's one spare register also carries moves from slot to slot, so its cycle may wait in memory.
            boolean inMemory = false;
            int last = start;
            while (true) {
                int from = Objects.requireNonNull(sources.get(last));
                inMemory |= bank != Bank.GENERAL && Registers.isVirtual(from);
                if (from == start) break;
                last = from;
            }
            int spare = bank == Bank.GENERAL ? Registers.RDX : bank.spare();
            Address waiting = inMemory ? program.reserve(bank.bytes(program.isa())) : null;
            move(spare, start);
            if (waiting != null) out.add(Instruction.store(waiting, spare));
            sources.remove(last);
            readers.put(start, 0);
            unwind(start);
            if (waiting != null) out.add(Instruction.load(spare, waiting));
            move(last, spare);
        }
    }

    /** Makes the move to a place if nothing reads it any more, and then those that this sets free. */
    private void unwind(int to) {
        while (readers.getOrDefault(to, 0) == 0) {
            Integer from = sources.remove(to);
            if (from == null) return;
            move(to, from);
            readers.merge(from, -1, Integer::sum);
            to = from;
        }
    }

    private void move(int to, int from) {
        if (!Registers.isVirtual(to)) {
            out.add(Registers.isVirtual(from) ? slots.load(to, from) : Instruction.move(to, from));
        } else if (!Registers.isVirtual(from)) {
            out.add(slots.store(to, from));
        } else {
            int spare = program.bank(to).spare();
            move(spare, from);
            move(to, spare);
        }
    }
}
