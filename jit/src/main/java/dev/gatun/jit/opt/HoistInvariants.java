package dev.gatun.jit.opt;

import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;

/** Moves each pure operation out of every loop that does not define one of its operands. */
final class HoistInvariants {
    private HoistInvariants() {}

    static void run(Function function) {
        Loops loops = LoopForm.simplify(function);
        for (Block block : loops.flow().order()) {
            if (loops.of(block) == null || block.isCold()) continue;
            for (Node node : block.takeNodes()) {
                Block home = block;
                for (Loop loop = loops.of(block);
                        loop != null && isInvariant(node, loop, loops);
                        loop = loop.parent()) {
                    home = loops.entry(loop).source();
                }
                (node.op().isPure() ? home : block).append(node);
            }
        }
    }

    /** Whether all operands are made outside the loop. */
    static boolean isInvariant(Node node, Loop loop, Loops loops) {
        for (int k = 0; k < node.arity(); k++) {
            if (loops.contains(loop, node.operand(k).block())) return false;
        }
        return true;
    }
}
