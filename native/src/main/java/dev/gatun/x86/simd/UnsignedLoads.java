package dev.gatun.x86.simd;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;

/** Makes a load of a byte or a short extend with zeros, if every use masks its sign away. */
final class UnsignedLoads {
    private UnsignedLoads() {}

    static void run(Function function) {
        BitSet signed = new BitSet();
        for (Block block : function.blocks()) {
            for (Node node : block.nodes()) {
                for (int k = isMasking(node) ? 1 : 0; k < node.arity(); k++)
                    signed.set(node.operand(k).id());
            }
            for (Edge edge : block.exits()) {
                for (Node argument : edge.arguments()) signed.set(argument.id());
            }
        }
        Builder b = new Builder(function);
        Set<Node> made = new HashSet<>();
        for (Block block : function.blocks()) {
            b.moveTo(block);
            for (Node node : block.takeNodes()) {
                if (isNarrow(node) && !signed.get(node.id())) {
                    b.at(node.position());
                    node.replaceWith(b.access(
                            Op.LOAD,
                            Type.I32,
                            node.element() == Element.BYTE ? Element.BOOLEAN : Element.CHAR,
                            node.region(),
                            node.operands()));
                    made.add(node.current());
                } else if (node.op() == Op.AND && made.contains(node.operand(0))) {
                    node.replaceWith(node.operand(0));
                } else {
                    block.append(node);
                }
            }
        }
    }

    private static boolean isMasking(Node node) {
        return node.op() == Op.AND
                && isNarrow(node.operand(0))
                && node.operand(1)
                        .isConstant(
                                (1L << (Byte.SIZE * node.operand(0).element().bytes())) - 1);
    }

    private static boolean isNarrow(Node node) {
        return node.op() == Op.LOAD && (node.element() == Element.BYTE || node.element() == Element.SHORT);
    }
}
