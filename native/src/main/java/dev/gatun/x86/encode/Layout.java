package dev.gatun.x86.encode;

import dev.gatun.x86.machine.Condition;
import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.MachineBlock;
import dev.gatun.x86.machine.Opcode;
import dev.gatun.x86.machine.Program;
import dev.gatun.x86.machine.Registers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes an allocated program as a function in the System V calling convention, with its cold blocks last. */
public final class Layout {
    private static final List<Integer> CALLEE_SAVED = List.of(Registers.RBX, Registers.RBP, 12, 13, 14, 15);

    private final Output output;
    /** The forward edges with moves that do not fall through, by the label at which they are written out of line. */
    private final TreeMap<Integer, MachineBlock.Exit> detours = new TreeMap<>();

    private final boolean bare;

    private Layout(Output output, boolean bare) {
        this.output = output;
        this.bare = bare;
    }

    public static void write(Program program, Output output) {
        write(program, output, false);
    }

    /** Writes a function that saves no register, for a caller that has done {@link #enter}. */
    public static void writeBare(Program program, Output output) {
        write(program, output, true);
    }

    public static void enter(Output output) {
        for (int register : CALLEE_SAVED) output.emit(new Instruction(Opcode.PUSH, Registers.NONE, register));
    }

    public static void leave(Output output) {
        for (int register : CALLEE_SAVED.reversed()) output.emit(new Instruction(Opcode.POP, register));
        output.emit(new Instruction(Opcode.VZEROUPPER, Registers.NONE));
        output.emit(new Instruction(Opcode.RET, Registers.NONE));
    }

    private static void write(Program program, Output output, boolean bare) {
        Layout layout = new Layout(output, bare);
        List<MachineBlock> order = new ArrayList<>(program.blocks());
        order.sort(Comparator.comparing(block -> block.cold));
        // A block's number is its label.
        for (int k = 0; k < order.size(); k++) layout.output.newLabel();
        if (!bare) enter(output);
        for (int k = 0; k < order.size(); k++)
            layout.block(order.get(k), k + 1 < order.size() ? order.get(k + 1) : null);
        while (!layout.detours.isEmpty()) {
            Map.Entry<Integer, MachineBlock.Exit> detour = Objects.requireNonNull(layout.detours.pollFirstEntry());
            layout.output.setCold(
                    detour.getValue().source().cold || detour.getValue().target().cold);
            layout.output.place(detour.getKey());
            layout.take(detour.getValue(), null);
        }
    }

    private void block(MachineBlock block, @Nullable MachineBlock next) {
        if (block.loopEnd != null && !block.cold) output.align(32);
        output.setCold(block.cold);
        output.place(block.number);
        for (Instruction instruction : block.instructions) output.emit(instruction);
        if (block.exits.size() == 2) {
            branch(block, next);
        } else if (block.exits.size() == 1) {
            take(block.exits.getFirst(), next);
        } else if (bare) {
            output.emit(new Instruction(Opcode.RET, Registers.NONE));
        } else {
            leave(output);
        }
    }

    private void branch(MachineBlock block, @Nullable MachineBlock next) {
        MachineBlock.Exit first = block.exits.getFirst();
        MachineBlock.Exit second = block.exits.getLast();
        // If neither target is next, the conditional jump goes to the earlier one, which is a loop's body.
        boolean firstFalls =
                first.target() == next || (second.target() != next && second.target().number < first.target().number);
        MachineBlock.Exit jumps = firstFalls ? second : first;
        MachineBlock.Exit falls = firstFalls ? first : second;
        Condition condition = firstFalls ? block.condition.negated() : block.condition;
        if (jumps.moves().isEmpty()) {
            output.jump(condition, jumps.target().number);
        } else if (jumps.target().number <= block.number) {
            // A back edge is taken most often, so its moves stay in line.
            int past = output.newLabel();
            output.jump(condition.negated(), past);
            take(jumps, null);
            output.place(past);
        } else {
            int detour = output.newLabel();
            detours.put(detour, jumps);
            output.jump(condition, detour);
        }
        take(falls, next);
    }

    private void take(MachineBlock.Exit exit, @Nullable MachineBlock next) {
        for (Instruction move : exit.moves()) output.emit(move);
        MachineBlock target = exit.target();
        if (target.number <= exit.source().number && isShortTest(target)) {
            // Repeating a loop's test at its end saves a jump in every iteration.
            for (Instruction instruction : target.instructions) output.emit(instruction);
            branch(target, next);
        } else if (target != next) {
            output.jump(null, target.number);
        }
    }

    private static boolean isShortTest(MachineBlock header) {
        if (header.exits.size() != 2 || header.instructions.size() > 2) return false;
        for (MachineBlock.Exit exit : header.exits) {
            if (exit.target().number <= header.number) return false;
        }
        return true;
    }
}
