package dev.gatun.x86.simd;

import dev.gatun.jit.flow.Divergence;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;

/**
 * Finds where in a row a kernel's stores start to be aligned to whole vectors. A Java array's elements start in the
 * middle of one, and a store that spans two cache lines costs twice as much.
 */
final class Alignment {
    private static final int DEPTH = 6;

    private Alignment() {}

    /**
     * How many items, fewer than a vector, come before the first aligned one, for the row that starts at the given lanes.
     * It looks at the first store of consecutive elements whose index needs no memory and no loop; with none it is 0.
     */
    static Node itemsBefore(Loops loops, Lanes lanes) {
        Builder b = lanes.builder();
        for (Block block : loops.flow().order()) {
            for (Node node : block.nodes()) {
                if (node.op() != Op.STORE || node.operand(0).op() != Op.ADDRESS) continue;
                Node index = node.operand(1);
                if (lanes.spread(index) != Divergence.Spread.CONSECUTIVE || !compute(lanes, index, DEPTH)) continue;
                Node first = b.op(
                        Op.USHR,
                        lanes.of(node.operand(0)),
                        Integer.numberOfTrailingZeros(node.element().bytes()));
                Node element = b.op(Op.ADD, first, b.convert(Type.I64, lanes.of(index)));
                return b.op(Op.AND, b.op(Op.SUB, b.i64(0), element), lanes.width() - 1);
            }
        }
        return b.i64(0);
    }

    private static boolean compute(Lanes lanes, Node node, int depth) {
        if (node.block() == null) return true;
        if (depth == 0 || node.op() == Op.PARAM || !node.op().isPure()) return false;
        for (Node operand : node.operands()) {
            if (!compute(lanes, operand, depth - 1)) return false;
        }
        lanes.compute(node);
        return true;
    }
}
