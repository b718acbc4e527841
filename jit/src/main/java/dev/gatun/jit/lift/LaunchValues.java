package dev.gatun.jit.lift;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.range.Invariants;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a value that branches choose as selects, if it and their conditions are the same throughout a launch. The host
 * can then compute it, however much the arms cost and whatever else they do.
 */
final class LaunchValues {
    /** It bounds the recursion. No size is worked out in so many steps. */
    private static final int MOST_DEPTH = 500;

    /** Thrown if the value depends on an item, on memory or on a loop. */
    private static final class Varies extends RuntimeException {
        private static final long serialVersionUID = 1;

        Varies() {
            super(null, null, false, false);
        }
    }

    private final Builder b;
    private final Flow flow;
    private final Invariants invariants;
    private final Map<Node, Node> rewritten = new HashMap<>();

    /** The builder must be in the entry block, behind all invariants. */
    LaunchValues(Builder b, Flow flow, Invariants invariants) {
        this.b = b;
        this.flow = flow;
        this.invariants = invariants;
    }

    /** An equal value that depends on constants and slots alone, or null if none is found. */
    @Nullable
    Node of(Node value) {
        try {
            return rewrite(value, 0);
        } catch (Varies _) {
            return null;
        }
    }

    private Node rewrite(Node value, int depth) {
        if (invariants.has(value)) return value;
        Node known = rewritten.get(value);
        if (known != null) return known;
        Block block = value.block();
        if (block == null || depth > MOST_DEPTH) throw new Varies();
        if (block.parameters().contains(value)) {
            known = chosen(block, block.parameters().indexOf(value), depth + 1);
        } else if (value.op().isPure()) {
            Node[] operands = value.operands();
            for (int k = 0; k < operands.length; k++) operands[k] = rewrite(operands[k], depth + 1);
            known = b.like(value, operands);
        } else {
            throw new Varies();
        }
        rewritten.put(value, known);
        return known;
    }

    /** Goes back from a join to its dominator, and finds what the parameter will be for control that leaves each block. */
    private Node chosen(Block join, int parameter, int depth) {
        List<Block> order = flow.order();
        for (Edge edge : flow.incoming(join)) {
            if (flow.dominates(join, edge.source())) throw new Varies();
        }
        Block start = flow.dominator(join);
        Map<Block, Node> ahead = new HashMap<>();
        for (Block block :
                order.subList(order.indexOf(start), order.indexOf(join)).reversed()) {
            if (!flow.dominates(start, block)) continue;
            Node result = null;
            for (Edge edge : block.exits().reversed()) {
                // A back edge, or one that misses the join, decides nothing.
                Node next = edge.target() == join ? rewrite(edge.argument(parameter), depth) : ahead.get(edge.target());
                if (next == null || next == result) continue;
                result = result == null ? next : b.select(rewrite(block.condition(), depth), next, result);
            }
            if (result != null) ahead.put(block, result);
        }
        return Objects.requireNonNull(ahead.get(start));
    }
}
