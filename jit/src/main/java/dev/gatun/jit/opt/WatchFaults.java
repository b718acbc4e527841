package dev.gatun.jit.opt;

import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.range.Counter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Ends a loop that may be waiting for another item, once any item has faulted: what it waits for may never come.
 *
 * <p>Such a loop hears from other items, has no counter, and branches on something that it has read. The test is on the
 * back edge, so a wait that is over at once pays nothing.
 */
final class WatchFaults {
    private WatchFaults() {}

    static void run(Function function) {
        boolean checked = function.has(Op.CHECK);
        if (!function.has(Op.ATOMIC) && !(checked && function.space() == Space.GRID)) return;
        Loops loops = LoopForm.simplify(function);
        BitSet read = dependingOnReads(function);
        Builder b = new Builder(function);
        List<Edge> backEdges = new ArrayList<>();
        for (Loop loop : loops.all()) {
            boolean meets = loop.has(Op.BARRIER) || loop.has(Op.BALLOT) || loop.has(Op.SHUFFLE);
            boolean hears = loop.has(Op.ATOMIC) || (checked && meets);
            if (hears && branchesOn(loop, read) && !Counter.isCounted(loops, loop)) backEdges.add(loops.backEdge(loop));
        }
        for (Edge edge : backEdges) {
            Block latch = function.newBlock();
            Block gone = function.newBlock();
            gone.setCold(true);
            b.moveTo(edge.source());
            latch.takeExits(b.block());
            b.block().branch(b.ordered(Op.FAULTED, 0), gone, latch);
        }
    }

    private static boolean branchesOn(Loop loop, BitSet values) {
        for (Block block : loop.blocks()) {
            if (block.branches() && values.get(block.condition().id())) return true;
        }
        return false;
    }

    private static BitSet dependingOnReads(Function function) {
        BitSet read = new BitSet();
        int before;
        do {
            before = read.cardinality();
            for (Block block : function.blocks()) {
                for (Node node : block.nodes()) {
                    boolean depends = !node.op().isPure();
                    for (int k = 0; k < node.arity(); k++)
                        depends |= read.get(node.operand(k).id());
                    read.set(node.id(), depends);
                }
                for (Edge edge : block.exits()) {
                    for (int k = 0; k < edge.arity(); k++) {
                        if (read.get(edge.argument(k).id()))
                            read.set(edge.target().parameters().get(k).id());
                    }
                }
            }
        } while (read.cardinality() != before);
        return read;
    }
}
