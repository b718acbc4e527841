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
import java.util.HashSet;
import java.util.Set;

/**
 * Peels iterations off the front of loops. It only copies: {@link Simplify} then folds the copies' tests, and
 * drops a loop that has no iterations left.
 */
final class Unroll {

    /** The most nodes that one loop may grow to once its copies are folded, and the most that all may grow a function to. */
    private static final int LOOP_BUDGET = 600;

    private static final int FUNCTION_BUDGET = 4000;

    /** A loop over a tile in shared memory gains more: its copies' addresses are constants, and their loads merge. */
    private static final int TILE_LOOP_BUDGET = 1200;
    /** A nest that indexes a local array gains most: the array then stays in registers. */
    private static final int NEST_BUDGET = 3000;

    private static final int PEELED_SIZE = 150;

    private Unroll() {}

    /** Unrolls the small loops whose number of iterations is a constant. */
    static boolean constantLoops(Function function) {
        Loops loops = LoopForm.close(function);
        int room = FUNCTION_BUDGET - function.size();
        boolean changed = false;
        for (Loop loop : loops.all()) {
            if (!loop.isInnermost() || !keepsItemsInStep(loops, loop)) continue;
            Estimate estimate = Estimate.of(loops, loop, Unroll::budgetOf);
            if (estimate != null && estimate.size() <= Math.min(budgetOf(loop), Math.max(room, loop.size()))) {
                peel(loops, loop, estimate.passes());
                room -= estimate.size() - loop.size();
                changed = true;
            }
        }
        return changed || constantNests(loops, room);
    }

    /**
     * Unrolls the outer loops of nests whose inner loops only then have constant bounds, as in a triangular solve, if that
     * decides choices among the elements of local arrays.
     */
    private static boolean constantNests(Loops loops, int room) {
        Set<Loop> peeled = new HashSet<>();
        for (Loop loop : loops.all().reversed()) {
            if (peeled.contains(loop.parent())) {
                peeled.add(loop);
            } else if (!loop.isInnermost() && !loop.has(Op.BARRIER)) {
                Estimate estimate = Estimate.of(loops, loop, Unroll::budgetOf);
                if (estimate == null || !estimate.decidesChoices() || estimate.size() > Math.min(NEST_BUDGET, room))
                    continue;
                peel(loops, loop, estimate.passes());
                room -= estimate.size();
                peeled.add(loop);
            }
        }
        return !peeled.isEmpty();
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
        if (!loop.isInnermost()) return NEST_BUDGET;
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
