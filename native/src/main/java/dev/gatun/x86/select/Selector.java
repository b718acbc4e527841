package dev.gatun.x86.select;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import dev.gatun.x86.Abi;
import dev.gatun.x86.Isa;
import dev.gatun.x86.machine.Address;
import dev.gatun.x86.machine.Instruction;
import dev.gatun.x86.machine.MachineBlock;
import dev.gatun.x86.machine.Program;
import dev.gatun.x86.machine.Registers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Turns a function in SIMD form into machine code on virtual registers. The function has no checks and no item
 * coordinates left, and its scalar indexes are longs; it need not have any vectors.
 */
public final class Selector {
    private final Program program;
    private final Emitter out;
    private final Values values;
    private final Transfers transfers;
    private final Conditions conditions;
    private final Arithmetic arithmetic;
    private final Casts casts;
    private final Map<Block, MachineBlock> blocks = new HashMap<>();

    private Selector(Function function, int arenaStart, Isa isa) {
        program = new Program(arenaStart, isa);
        out = new Emitter(program);
        values = new Values(out, function);
        transfers = new Transfers(out, values);
        LaneByLane laneByLane = new LaneByLane(out, values, transfers);
        conditions = new Conditions(out, values);
        arithmetic = new Arithmetic(out, values, conditions, laneByLane);
        casts = new Casts(out, values, conditions, laneByLane);
    }

    /** The program keeps its own data in the arena from {@code arenaStart} on. */
    public static Program select(Function function, int arenaStart, Isa isa) {
        Loops loops = new Loops(Flow.tidy(function));
        Selector selector = new Selector(function, arenaStart, isa);
        List<Block> order = loops.compactOrder();
        for (Block block : order) selector.declare(block, loops);
        selector.out.moveTo(selector.machine(function.entry()));
        if (function.leafBound(Op.ARGUMENT) > 1) {
            selector.out.add(Instruction.store(Address.inArena(Abi.argumentOffset(1)), Registers.RSI));
            selector.out.add(Instruction.store(Address.inArena(Abi.argumentOffset(2)), Registers.RDX));
        }
        for (Block block : order) selector.select(block);
        selector.removeUnused();
        MemoryOperands.merge(selector.program);
        selector.removeUnused();
        return selector.program;
    }

    private MachineBlock machine(Block block) {
        return Objects.requireNonNull(blocks.get(block));
    }

    private void declare(Block block, Loops loops) {
        MachineBlock machine = program.newBlock(block.isCold());
        blocks.put(block, machine);
        Loop innermost = loops.of(block);
        if (innermost != null) machine.loop = machine(innermost.header());
        for (Loop loop = innermost; loop != null; loop = loop.parent()) machine(loop.header()).loopEnd = machine;
        for (Node parameter : block.parameters()) {
            int[] registers = new int[Values.registerCount(parameter.type())];
            for (int k = 0; k < registers.length; k++) {
                registers[k] = program.newRegister(values.bank(parameter.type()));
                machine.parameters.add(registers[k]);
            }
            values.define(parameter, registers);
        }
    }

    private void select(Block block) {
        MachineBlock machine = machine(block);
        out.moveTo(machine);
        values.startBlock();
        for (Node node : block.nodes()) {
            out.at(node);
            if (!node.op().isPure() || node.op() == Op.STASH) transfers.select(node);
            else values.define(node, pure(node));
        }
        for (Edge edge : block.exits()) {
            List<Integer> arguments = new ArrayList<>();
            for (Node argument : edge.arguments()) {
                for (int register :
                        argument.type() == Type.VBOOL ? values.mask(argument, false) : values.of(argument)) {
                    arguments.add(register);
                }
            }
            machine.exitTo(machine(edge.target()), arguments);
        }
        if (block.branches() && block.condition().block() == block) out.at(block.condition());
        if (block.branches()) machine.condition = conditions.test(block.condition(), block);
    }

    private int[] pure(Node node) {
        if (node.op().form() == Op.Form.CAST) return casts.select(node);
        boolean condition = node.op().form() == Op.Form.COMPARISON || node.type() == Type.VBOOL;
        return condition ? conditions.select(node) : arithmetic.select(node);
    }

    /** Removes the instructions whose work another has taken over, such as a comparison that a branch repeats. */
    private void removeUnused() {
        BitSet used = new BitSet();
        for (MachineBlock block : program.blocks()) {
            for (MachineBlock.Exit exit : block.exits) exit.arguments().forEach(used::set);
        }
        for (MachineBlock block : program.blocks().reversed()) {
            boolean flagsUsed = block.exits.size() == 2;
            List<Instruction> kept = new ArrayList<>();
            for (Instruction instruction : block.instructions.reversed()) {
                if (Registers.isVirtual(instruction.result) && !used.get(instruction.result)) continue;
                if (instruction.opcode.onlySetsFlags() && !flagsUsed) continue;
                flagsUsed = instruction.opcode.isConditional() || (flagsUsed && !instruction.opcode.onlySetsFlags());
                for (int k = 0; k < instruction.readCount(); k++) {
                    if (instruction.read(k) != Registers.NONE) used.set(instruction.read(k));
                }
                kept.add(instruction);
            }
            block.instructions.clear();
            block.instructions.addAll(kept.reversed());
        }
    }
}
