package dev.gatun.jit.range;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Semantics;
import dev.gatun.jit.ir.Type;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Computes some launch-invariant values of a function from its slots. */
public final class Formulas {
    private record Step(Op op, Type type, Type operandType, long immediate, int a, int b, int c) {}

    private final Step[] steps;
    private final int[] results;

    /** The function's blocks must be in reverse postorder, and each wanted node must be invariant. */
    public Formulas(Function function, List<Node> wanted) {
        Set<Node> needed = new LinkedHashSet<>(wanted);
        List<Node> nodes = new ArrayList<>();
        for (Block block : function.blocks().reversed()) {
            for (Node node : block.nodes().reversed()) {
                if (!needed.contains(node)) continue;
                nodes.add(node);
                Collections.addAll(needed, node.operands());
            }
        }
        for (Node node : needed) {
            if (node.block() == null) nodes.add(node);
        }
        Map<Node, Integer> places = new HashMap<>();
        steps = new Step[nodes.size()];
        for (Node node : nodes.reversed()) {
            int[] operands = new int[3];
            for (int k = 0; k < node.arity(); k++) operands[k] = Objects.requireNonNull(places.get(node.operand(k)));
            Type operandType = node.arity() == 0 ? node.type() : node.operand(0).type();
            steps[places.size()] = new Step(
                    node.op(), node.type(), operandType, node.immediate(), operands[0], operands[1], operands[2]);
            places.put(node, places.size());
        }
        results = new int[wanted.size()];
        for (int k = 0; k < results.length; k++) results[k] = Objects.requireNonNull(places.get(wanted.get(k)));
    }

    /** Reads what {@link #write} of the same build has written. */
    public Formulas(DataInput in) throws IOException {
        Op[] ops = Op.values();
        Type[] types = Type.values();
        steps = new Step[in.readInt()];
        for (int k = 0; k < steps.length; k++) {
            steps[k] = new Step(
                    ops[in.readByte()],
                    types[in.readByte()],
                    types[in.readByte()],
                    in.readLong(),
                    in.readInt(),
                    in.readInt(),
                    in.readInt());
        }
        results = new int[in.readInt()];
        for (int k = 0; k < results.length; k++) results[k] = in.readInt();
    }

    @SuppressWarnings("EnumOrdinal") // Only the same build reads it.
    public void write(DataOutput out) throws IOException {
        out.writeInt(steps.length);
        for (Step step : steps) {
            out.writeByte(step.op.ordinal());
            out.writeByte(step.type.ordinal());
            out.writeByte(step.operandType.ordinal());
            out.writeLong(step.immediate);
            out.writeInt(step.a);
            out.writeInt(step.b);
            out.writeInt(step.c);
        }
        out.writeInt(results.length);
        for (int result : results) out.writeInt(result);
    }

    /** How many values it gives. */
    public int count() {
        return results.length;
    }

    /** How many words of scratch space {@link #evaluate} needs. */
    public int scratchWords() {
        return steps.length;
    }

    /** The slots that the values depend on. */
    int[] slotsRead() {
        int[] read = new int[steps.length];
        int count = 0;
        for (Step step : steps) {
            if (step.op == Op.SLOT) read[count++] = (int) step.immediate;
        }
        return Arrays.copyOf(read, count);
    }

    /** Writes the values to {@code out}, from {@code offset} on, and returns whether any differs from what was there. */
    public boolean evaluate(long[] slots, long[] scratch, long[] out, int offset) {
        for (int k = 0; k < steps.length; k++) {
            Step step = steps[k];
            scratch[k] = switch (step.op) {
                case CONST -> step.immediate;
                case SLOT -> step.type.normalise(slots[(int) step.immediate]);
                default ->
                    Semantics.evaluate(
                            step.op, step.type, step.operandType, scratch[step.a], scratch[step.b], scratch[step.c]);
            };
        }
        boolean changed = false;
        for (int k = 0; k < results.length; k++) {
            changed |= out[offset + k] != scratch[results[k]];
            out[offset + k] = scratch[results[k]];
        }
        return changed;
    }
}
