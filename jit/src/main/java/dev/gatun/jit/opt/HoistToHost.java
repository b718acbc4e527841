package dev.gatun.jit.opt;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.range.Formulas;
import dev.gatun.jit.range.Invariants;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Moves what is the same for every item of a launch out of the kernel: the host computes it into further slots. */
public final class HoistToHost {
    /** A CUDA kernel's parameters are limited to 4 KiB. Reciprocals are hoisted beyond this number, and still fit. */
    private static final int MOST_SLOTS = 460;

    private HoistToHost() {}

    /** Moves the invariants to the start of the entry, where value numbering can merge those that are equal. */
    public static void gather(Function function) {
        Flow.tidy(function);
        Invariants invariants = new Invariants(function);
        Block entry = function.entry();
        List<Node> own = entry.takeNodes();
        for (Node node : own) {
            if (invariants.has(node)) entry.append(node);
        }
        for (Block block : function.blocks().subList(1, function.blocks().size())) {
            for (Node node : block.takeNodes()) (invariants.has(node) ? entry : block).append(node);
        }
        for (Node node : own) {
            if (!invariants.has(node)) entry.append(node);
        }
        Simplify.run(function);
    }

    /** Returns the formulas for the slots from {@code firstSlot} on. */
    public static Formulas run(Function function, int firstSlot) {
        Flow.tidy(function);
        Invariants invariants = new Invariants(function);
        Set<Node> used = new LinkedHashSet<>();
        for (Block block : function.blocks()) {
            for (Node node : block.nodes()) {
                if (!invariants.has(node)) Collections.addAll(used, node.operands());
            }
            if (block.branches()) used.add(block.condition());
            for (Edge edge : block.exits()) used.addAll(edge.arguments());
        }
        List<Node> hoisted = new ArrayList<>();
        for (Node node : used) {
            boolean fits = firstSlot + hoisted.size() < MOST_SLOTS || node.op() == Op.RECIPROCAL;
            if (node.block() != null && invariants.has(node) && fits) hoisted.add(node);
        }
        Formulas formulas = new Formulas(function, hoisted);
        for (int k = 0; k < hoisted.size(); k++) {
            hoisted.get(k).replaceWith(function.leaf(Op.SLOT, hoisted.get(k).type(), firstSlot + k));
        }
        DeadCode.run(function);
        return formulas;
    }
}
