package dev.gatun.jit.opt;

import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Semantics;
import dev.gatun.jit.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a loop would become if it were unrolled, with all loops inside it. It is found by running the loop on the constants
 * that enter it.
 *
 * @param passes how often the header runs at most
 * @param size how many nodes the copies have that do not fold
 * @param decidesChoices whether many of the nodes that fold are selects, as they are where counters index local arrays
 */
record Estimate(int passes, int size, boolean decidesChoices) {
    private static final int MOST_TRIPS = 64;

    /** The most nodes that are copied for one loop. Choices among the elements of a local array are many, and all fold. */
    private static final int COPY_BUDGET = 30_000;

    /** It bounds the recursion, and each level takes a round of the optimiser. */
    private static final int MOST_LEVELS = 4;

    /** Returns null if a loop does not end within the limits or its budget. */
    static @Nullable Estimate of(Loops loops, Loop loop, ToIntFunction<Loop> budgets) {
        return new Run(loops, budgets, loop.depth() + MOST_LEVELS).through(loop);
    }

    private static final class Run {
        private final Loops loops;
        private final ToIntFunction<Loop> budgets;
        private final int tooDeep;
        private final Map<Node, Long> values = new HashMap<>();
        private int decided;
        private int visited;

        Run(Loops loops, ToIntFunction<Loop> budgets, int tooDeep) {
            this.loops = loops;
            this.budgets = budgets;
            this.tooDeep = tooDeep;
        }

        @Nullable
        Estimate through(Loop loop) {
            if (loop.depth() == tooDeep) return null;
            List<Edge> exits = loops.regularExits(loop);
            Edge arriving = loops.entry(loop);
            int limit = Math.min(MOST_TRIPS, COPY_BUDGET / loop.size()) + 1;
            int budget = budgets.applyAsInt(loop);
            int size = 0;
            for (int pass = 1;
                    pass <= limit && size <= budget && visited <= 2 * COPY_BUDGET && enter(arriving);
                    pass++) {
                for (Block block : loop.blocks()) {
                    Loop inner = loops.headedBy(block);
                    if (loops.of(block) == loop) {
                        for (Node node : block.nodes()) size += folds(node) ? 0 : 1;
                        visited += 1 + block.nodes().size();
                        // An inner loop of the pass that leaves would run on counters that are out of range.
                        if (!loop.isInnermost() && leaves(exits, block))
                            return new Estimate(pass, size, decided > size / 8);
                    } else if (inner != null && inner.parent() == loop) {
                        Estimate estimate = through(inner);
                        if (estimate == null) return null;
                        size += estimate.size();
                    }
                }
                for (Edge exit : exits) {
                    if (isTaken(exit)) return new Estimate(pass, size - size / pass, decided > size / 8);
                }
                arriving = loops.backEdge(loop);
            }
            return null;
        }

        /** Passes what is known along an edge, and returns whether that is anything. */
        private boolean enter(Edge edge) {
            List<Node> parameters = edge.target().parameters();
            Map<Node, Long> passed = new HashMap<>();
            for (int k = 0; k < parameters.size(); k++) {
                Long value = valueOf(edge.argument(k));
                if (value != null) passed.put(parameters.get(k), value);
            }
            parameters.forEach(values::remove);
            values.putAll(passed);
            return !passed.isEmpty();
        }

        private boolean leaves(List<Edge> exits, Block block) {
            for (Edge exit : exits) {
                if (exit.source() == block && isTaken(exit)) return true;
            }
            return false;
        }

        private boolean isTaken(Edge exit) {
            Long holds = valueOf(exit.source().condition());
            return holds != null && exit.source().exit(holds != 0 ? 0 : 1) == exit;
        }

        /** Whether the node disappears, given the known values, to which it adds its own if that is known too. */
        private boolean folds(Node node) {
            values.remove(node);
            boolean gone = (node.op() == Op.SELECT || node.op() == Op.CHECK) && valueOf(node.operand(0)) != null;
            if (!node.op().isPure()) return gone;
            long[] operands = new long[3];
            for (int k = 0; k < node.arity(); k++) {
                Long value = valueOf(node.operand(k));
                if (value == null) {
                    if (gone) decided++;
                    return gone;
                }
                operands[k] = value;
            }
            Type operandType = node.operand(0).type();
            values.put(
                    node,
                    Semantics.evaluate(node.op(), node.type(), operandType, operands[0], operands[1], operands[2]));
            return true;
        }

        private @Nullable Long valueOf(Node node) {
            return node.isConstant() ? Long.valueOf(node.immediate()) : values.get(node);
        }
    }
}
