package dev.gatun.jit.opt;

import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Semantics;
import dev.gatun.jit.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Peels iterations off the front of innermost loops. It only copies: {@link Simplify} then folds the copies' tests, and
 * drops a loop that has no iterations left.
 */
final class Unroll {
    private static final int MOST_TRIPS = 64;
    /** The most nodes that one loop may grow to once its copies are folded, and the most that all may grow a function to. */
    private static final int LOOP_BUDGET = 600;

    private static final int FUNCTION_BUDGET = 4000;

    /** A loop over a tile in shared memory gains more: its copies' addresses are constants, and their loads merge. */
    private static final int TILE_LOOP_BUDGET = 1200;
    /** The most nodes that are copied for one loop. Choices among the elements of a local array are many, and all fold. */
    private static final int COPY_BUDGET = 30_000;

    private static final int PEELED_SIZE = 150;

    /** How often a header runs at most, and how many nodes the copies have that do not fold. */
    private record Estimate(int passes, int size) {}

    private Unroll() {}

    /** Unrolls the small loops whose number of iterations is a constant. */
    static boolean constantLoops(Function function) {
        Loops loops = LoopForm.close(function);
        int room = FUNCTION_BUDGET - function.size();
        boolean changed = false;
        for (Loop loop : loops.all()) {
            if (!loop.isInnermost() || !keepsItemsInStep(loops, loop)) continue;
            Estimate estimate = estimate(loops, loop, Math.min(MOST_TRIPS, COPY_BUDGET / loop.size()) + 1);
            if (estimate != null && estimate.size() <= Math.min(budgetOf(loop), Math.max(room, loop.size()))) {
                peel(loops, loop, estimate.passes());
                room -= estimate.size() - loop.size();
                changed = true;
            }
        }
        return changed;
    }

    /**
     * Peels one iteration off the loops that repeat the same load or check, so that value numbering removes it from the
     * rest. It still runs only if the loop does, and faults in its turn.
     */
    static boolean peelInvariantAccesses(Function function) {
        Loops loops = LoopForm.close(function);
        if (function.size() > FUNCTION_BUDGET) return false;
        boolean changed = false;
        for (Loop loop : loops.all()) {
            boolean small = loop.isInnermost() && loop.size() <= PEELED_SIZE;
            if (small && !loop.has(Op.BARRIER) && repeatsAnAccess(loops, loop)) {
                peel(loops, loop, 1);
                changed = true;
            }
        }
        return changed;
    }

    private static int budgetOf(Loop loop) {
        for (Block block : loop.blocks()) {
            for (Node node : block.nodes()) {
                if (node.op() == Op.LOAD && node.region() == Region.SHARED) return TILE_LOOP_BUDGET;
            }
        }
        return LOOP_BUDGET;
    }

    /** Whether items that meet at a barrier of a constant loop are in the same iteration, and so in the same copy. */
    private static boolean keepsItemsInStep(Loops loops, Loop loop) {
        for (Block block : loop.blocks()) {
            if (!block.has(Op.BARRIER)) continue;
            if (loops.exits(loop).size() > 1
                    || !loops.flow().dominates(block, loops.backEdge(loop).source())) return false;
        }
        return true;
    }

    private static boolean repeatsAnAccess(Loops loops, Loop loop) {
        boolean writes = loop.writesMemory();
        for (Block block : loop.blocks()) {
            if (!loops.flow().dominates(block, loops.backEdge(loop).source())) continue;
            for (Node node : block.nodes()) {
                boolean removable = node.op() == Op.CHECK || (node.op() == Op.LOAD && !writes);
                if (removable && HoistInvariants.isInvariant(node, loop, loops)) return true;
            }
        }
        return false;
    }

    /** Runs the loop on the constants that enter it, and returns null if that does not end it within the limit. */
    private static @Nullable Estimate estimate(Loops loops, Loop loop, int limit) {
        List<Edge> exits = loops.regularExits(loop);
        List<Node> parameters = loop.header().parameters();
        Map<Node, Long> values = new HashMap<>();
        Edge arriving = loops.entry(loop);
        int budget = budgetOf(loop);
        int size = 0;
        for (int pass = 1; pass <= limit; pass++) {
            Map<Node, Long> before = values;
            values = new HashMap<>();
            for (int k = 0; k < parameters.size(); k++) {
                Long value = valueOf(arriving.argument(k), before);
                if (value != null) values.put(parameters.get(k), value);
            }
            if (values.isEmpty() || size > budget) return null;
            for (Block block : loop.blocks()) {
                for (Node node : block.nodes()) {
                    if (!folds(node, values)) size++;
                }
            }
            for (Edge exit : exits) {
                Long holds = valueOf(exit.source().condition(), values);
                if (holds != null && exit.source().exit(holds != 0 ? 0 : 1) == exit) {
                    return new Estimate(pass, size - size / pass);
                }
            }
            arriving = loops.backEdge(loop);
        }
        return null;
    }

    /** Whether the node disappears, given the known values, to which it adds its own if that is known too. */
    private static boolean folds(Node node, Map<Node, Long> values) {
        boolean decided = (node.op() == Op.SELECT || node.op() == Op.CHECK) && valueOf(node.operand(0), values) != null;
        if (!node.op().isPure()) return decided;
        long[] operands = new long[3];
        for (int k = 0; k < node.arity(); k++) {
            Long value = valueOf(node.operand(k), values);
            if (value == null) return decided;
            operands[k] = value;
        }
        Type operandType = node.operand(0).type();
        values.put(
                node, Semantics.evaluate(node.op(), node.type(), operandType, operands[0], operands[1], operands[2]));
        return true;
    }

    private static @Nullable Long valueOf(Node node, Map<Node, Long> values) {
        return node.isConstant() ? Long.valueOf(node.immediate()) : values.get(node);
    }

    private static void peel(Loops loops, Loop loop, int times) {
        Block latch = loops.backEdge(loop).source();
        Edge entry = loops.entry(loop);
        for (int k = 0; k < times; k++) {
            Copier copy = Copier.copy(loops.flow().function(), loop.blocks());
            entry.redirect(copy.of(loop.header()));
            entry = copy.of(latch).exit(0);
            entry.redirect(loop.header());
        }
    }
}
