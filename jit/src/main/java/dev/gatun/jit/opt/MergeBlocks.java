package dev.gatun.jit.opt;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;

/** Joins a block to the one that alone jumps to it, and sends edges straight past empty blocks. */
final class MergeBlocks {
    private MergeBlocks() {}

    static void run(Function function) {
        Flow flow = Flow.tidy(function);
        int[] incoming = countIncoming(flow);
        for (Block block : flow.order()) absorbSuccessors(block, incoming);
        for (Block block : flow.order().reversed()) {
            for (Edge edge : block.exits()) {
                Block via = edge.target();
                boolean empty = via.parameters().isEmpty()
                        && via.nodes().isEmpty()
                        && via.exits().size() == 1;
                if (empty && via.exit(0).target() != via) {
                    edge.redirect(via.exit(0).target());
                    edge.addAll(via.exit(0).arguments());
                }
            }
        }
        Flow.tidy(function);
    }

    /** How many edges lead to each block, by its id. */
    static int[] countIncoming(Flow flow) {
        int[] incoming = new int[flow.function().blockCount()];
        for (Block block : flow.order())
            incoming[block.id()] = flow.incoming(block).size();
        return incoming;
    }

    /** The absorbed blocks are left empty and unreachable. */
    static void absorbSuccessors(Block block, int[] incoming) {
        while (block.exits().size() == 1 && incoming[block.exit(0).target().id()] == 1) {
            Edge edge = block.exit(0);
            Block next = edge.target();
            for (int k = 0; k < edge.arity(); k++) next.parameters().get(k).replaceWith(edge.argument(k));
            for (Node node : next.takeNodes()) block.append(node);
            block.takeExits(next);
        }
    }
}
