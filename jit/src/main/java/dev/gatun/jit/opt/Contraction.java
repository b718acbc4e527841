package dev.gatun.jit.opt;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;

/** For fast math: fuses a floating product into each sum that uses it, so that the pair rounds once. */
final class Contraction {
    private Contraction() {}

    static void run(Function function) {
        Builder b = new Builder(function);
        for (Block block : function.blocks()) {
            b.moveTo(block);
            for (Node node : block.takeNodes()) {
                boolean adds = node.type().isFloating() && (node.op() == Op.ADD || node.op() == Op.SUB);
                int side = !adds
                        ? -1
                        : node.operand(1).op() == Op.MUL ? 1 : node.operand(0).op() == Op.MUL ? 0 : -1;
                if (side < 0 || !Position.isUsers(node)) {
                    block.append(node);
                    continue;
                }
                b.at(node.position());
                Node factor = node.operand(side).operand(1);
                Node addend = node.operand(1 - side);
                if (node.op() == Op.SUB && side == 1) factor = b.op(Op.NEG, factor);
                if (node.op() == Op.SUB && side == 0) addend = b.op(Op.NEG, addend);
                node.replaceWith(b.op(Op.FMA, node.operand(side).operand(0), factor, addend));
            }
        }
    }
}
