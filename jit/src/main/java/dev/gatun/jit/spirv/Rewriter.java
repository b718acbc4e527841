package dev.gatun.jit.spirv;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import java.util.List;
import java.util.function.Predicate;

/** Replaces nodes by code that may have blocks of its own. */
final class Rewriter {
    private Rewriter() {}

    /**
     * Offers each node to a rule, with the builder at its place. If the rule returns true, what it has built stands for the node,
     * and the rest of the block follows wherever it has left the builder.
     */
    static void run(Builder b, Predicate<Node> rule) {
        Block exits = b.function().newBlock();
        for (Block block : List.copyOf(b.function().blocks())) {
            if (block == exits) continue;
            exits.takeExits(block);
            b.moveTo(block);
            for (Node node : block.takeNodes()) {
                b.at(node.position());
                if (!rule.test(node)) b.block().append(node);
            }
            b.block().takeExits(exits);
        }
        Flow.tidy(b.function());
    }

    /** Moves all that the entry has to a new block, and returns that. */
    static Block vacateEntry(Function function) {
        Block body = function.newBlock();
        for (Node node : function.entry().takeNodes()) body.append(node);
        body.takeExits(function.entry());
        return body;
    }
}
