package dev.gatun.x86.simd;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;

/**
 * Moves the constant in an int index out past its widening, where it can become an address's displacement. The accesses of
 * an unrolled loop then share one register.
 *
 * <p>An index is the rest plus the constant, modulo 2^32. If adding a small positive constant wrapped, the index would be
 * near -2^31, which no access has. A negative one could wrap to the end of a long array, so it stays where it is.
 */
public final class Displacements {
    /** The selector puts no greater constant into an address. */
    public static final int LIMIT = 1 << 24;

    private static final int DEPTH = 5;

    private Displacements() {}

    public static void extract(Function function) {
        Builder b = new Builder(function);
        for (Block block : function.blocks()) {
            b.moveTo(block);
            for (Node node : block.takeNodes()) {
                Node index = node.op().accessesMemory() ? node.operand(1) : null;
                if (index != null
                        && index.op() == Op.CONVERT
                        && index.type() == Type.I64
                        && index.operand(0).type() == Type.I32) {
                    int constant = constantIn(index.operand(0), DEPTH);
                    if (constant > 0 && constant < LIMIT) {
                        b.at(node.position());
                        node.setOperand(
                                1, b.op(Op.ADD, b.convert(Type.I64, rest(b, index.operand(0), DEPTH)), constant));
                    }
                }
                block.append(node);
            }
        }
    }

    private static int constantIn(Node value, int depth) {
        if (value.isConstant()) return (int) value.immediate();
        if (depth == 0) return 0;
        if (value.op() == Op.ADD)
            return constantIn(value.operand(0), depth - 1) + constantIn(value.operand(1), depth - 1);
        if ((value.op() != Op.MUL && value.op() != Op.SHL) || !value.operand(1).isConstant()) return 0;
        int by = (int) value.operand(1).immediate();
        return constantIn(value.operand(0), depth - 1) * (value.op() == Op.MUL ? by : 1 << by);
    }

    /** The value less what {@link #constantIn} finds. */
    private static Node rest(Builder b, Node value, int depth) {
        if (constantIn(value, depth) == 0) return value;
        if (value.isConstant()) return b.i32(0);
        Node second = value.op() == Op.ADD ? rest(b, value.operand(1), depth - 1) : value.operand(1);
        return b.op(value.op(), rest(b, value.operand(0), depth - 1), second);
    }
}
