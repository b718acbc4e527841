package dev.gatun.jit.spirv;

import dev.gatun.jit.ir.Atomic;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;

/** Turns atomics on floating numbers, which core SPIR-V lacks, into atomics on their bits. */
final class FloatAtomics {
    private FloatAtomics() {}

    static void run(Function function) {
        Builder b = new Builder(function);
        Rewriter.run(b, node -> {
            if (node.op() != Op.ATOMIC || !node.element().type().isFloating()) return false;
            Element bits = node.element().type().isWide() ? Element.LONG : Element.INT;
            Node old = node.atomic().op() == null ? move(b, node, bits) : update(b, node, bits);
            if (node.type() != Type.VOID) node.replaceWith(b.bitcast(node.type(), old));
            return true;
        });
    }

    private static Node move(Builder b, Node node, Element bits) {
        Node[] operands = node.operands();
        for (int k = 2; k < operands.length; k++) operands[k] = b.bitsOf(operands[k]);
        return b.atomic(node.atomic(), bits, node.region(), operands);
    }

    /** The first guess is zero, so every read is atomic, and the first failure tells what is there. */
    private static Node update(Builder b, Node node, Element bits) {
        Block header = b.enterLoop(b.constant(bits.type(), 0));
        Node guess = header.parameters().getFirst();
        Node next = b.bitsOf(node.atomic().apply(b, b.bitcast(node.type(), guess), node.operand(2)));
        Node seen =
                b.atomic(Atomic.COMPARE_EXCHANGE, bits, node.region(), node.operand(0), node.operand(1), guess, next);
        b.fork(b.op(Op.EQ, seen, guess)).jump(header).add(seen);
        return seen;
    }
}
