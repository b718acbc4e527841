package dev.gatun.jit.opt;

import dev.gatun.jit.flow.Bounds;
import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.range.Invariants;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Replaces integer division by a constant or a launch-invariant divisor with multiplication and shifts, after Granlund
 * and Montgomery. The formula holds for every dividend and every divisor but zero. Its part that depends on the divisor
 * alone is folded, or is left for the host to compute once a launch.
 */
final class Division {
    /** Each launch-invariant divisor needs a slot for its reciprocal. */
    private static final int MOST_DIVISORS = 32;

    private Division() {}

    static boolean run(Function function) {
        Flow.tidy(function);
        Invariants invariants = new Invariants(function);
        Builder b = new Builder(function);
        Set<Node> divisors = new HashSet<>();
        boolean changed = false;
        for (Block block : function.blocks()) {
            b.moveTo(block);
            for (Node node : block.takeNodes()) {
                boolean divides = (node.op() == Op.DIV || node.op() == Op.REM)
                        && node.type().isInteger();
                if (divides && !invariants.has(node) && isWorthy(node.operand(1), invariants, divisors)) {
                    b.at(node.position());
                    Node n = node.operand(0);
                    Node d = node.operand(1);
                    Node quotient = quotient(b, n, d);
                    node.replaceWith(node.op() == Op.DIV ? quotient : b.op(Op.SUB, n, b.op(Op.MUL, quotient, d)));
                    changed = true;
                } else {
                    block.append(node);
                }
            }
        }
        return changed;
    }

    private static boolean isWorthy(Node divisor, Invariants invariants, Set<Node> divisors) {
        if (divisor.isConstant()) return true;
        if (invariants.has(divisor) && divisors.size() < MOST_DIVISORS) divisors.add(divisor);
        return divisors.contains(divisor);
    }

    private static Node quotient(Builder b, Node n, Node d) {
        int width = n.type().bits();
        Bounds bounds = Bounds.of(n);
        boolean natural = n.type() == Type.I32 && bounds.low() >= 0;
        Node small = natural && d.isConstant() && d.immediate() > 0
                ? smallQuotient(b, n, bounds.high(), d.immediate())
                : null;
        if (small != null) return small;
        Node negative = natural ? b.i32(0) : b.op(Op.SHR, n, width - 1);
        if (d.isConstant() && d.immediate() > 1 && Long.bitCount(d.immediate()) == 1) {
            Node roundedUp = b.op(Op.ADD, n, b.op(Op.AND, negative, d.immediate() - 1));
            return b.op(Op.SHR, roundedUp, Long.numberOfTrailingZeros(d.immediate()));
        }
        Node zeros = b.convert(Type.I32, b.op(Op.LEADING_ZEROS, b.op(Op.SUB, b.op(Op.ABS, d), 1)));
        Node shift = b.op(Op.MAX, b.op(Op.SUB, b.i32(width - 1), zeros), 0);
        Node scaled = b.op(Op.ADD, n, b.op(Op.MUL_HIGH, n, b.op(Op.RECIPROCAL, d)));
        Node magnitude = b.op(Op.SUB, b.op(Op.SHR, scaled, shift), negative);
        Node sign = b.op(Op.SHR, d, width - 1);
        return b.op(Op.SUB, b.op(Op.XOR, magnitude, sign), sign);
    }

    /**
     * One product, for a dividend from 0 to {@code most}. Rounding the multiplier up adds less than 1 / d while the dividend times
     * its excess stays below the power of two. From a shift of 16 on, x86 can take the high half of a product of shorts.
     */
    private static @Nullable Node smallQuotient(Builder b, Node n, long most, long d) {
        for (int shift = Short.SIZE; shift < Integer.SIZE && Long.bitCount(d) > 1; shift++) {
            long multiplier = Math.ceilDiv(1L << shift, d);
            if (most * multiplier >= 1L << Integer.SIZE) break;
            if (most * (multiplier * d - (1L << shift)) < 1L << shift)
                return b.op(Op.USHR, b.op(Op.MUL, n, multiplier), shift);
        }
        long multiplier = Math.ceilDiv(1L << Integer.SIZE, d);
        boolean exact = Long.bitCount(d) > 1 && most * (multiplier * d - (1L << Integer.SIZE)) < 1L << Integer.SIZE;
        return exact ? b.op(Op.MUL_HIGH, n, multiplier) : null;
    }
}
