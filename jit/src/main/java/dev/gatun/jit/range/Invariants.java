package dev.gatun.jit.range;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import java.util.BitSet;

/** The values that depend on constants and slots alone, and so are the same throughout a launch. */
public final class Invariants {
    private final BitSet invariant = new BitSet();

    /** The function's blocks must be in reverse postorder. */
    public Invariants(Function function) {
        for (Block block : function.blocks()) {
            for (Node node : block.nodes()) {
                boolean all = node.op().isPure();
                for (int k = 0; all && k < node.arity(); k++) all = has(node.operand(k));
                if (all) invariant.set(node.id());
            }
        }
    }

    public boolean has(Node node) {
        return node.op() == Op.CONST || node.op() == Op.SLOT || invariant.get(node.id());
    }
}
