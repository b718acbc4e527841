package dev.gatun.jit.spirv;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import dev.gatun.jit.ir.Type;
import java.util.function.UnaryOperator;

/**
 * Correctly rounded float division and square root, for a device whose own may be 3 ulps off.
 *
 * <p>The device's operation on the significands gives a guess at the 25 leading bits of the result. What the guess leaves over is
 * small, so 32-bit arithmetic that wraps around gives it exactly, and one integer division of it corrects the guess.
 */
final class ExactDivision {
    private static final int FRACTION_BITS = 23;
    private static final int BIAS = 127;
    private static final int INFINITY = 0x7f800000;
    private static final int ONE = 0x3f800000;

    /** A guess may be off by less than this. Adding as many divisors makes the correction a quotient of positive numbers. */
    private static final int SLACK = 16;

    /** A finite number other than zero: a significand of 24 bits with the first set, and a biased exponent that may be below 1. */
    private record Parts(Node significand, Node exponent) {}

    private final Builder b;
    private final UnaryOperator<Node> guessed;

    /** {@code guessed} builds the device's error into a result, for tests on an exact interpreter. */
    ExactDivision(Builder b, UnaryOperator<Node> guessed) {
        this.b = b;
        this.guessed = guessed;
    }

    static void run(Function function) {
        Builder b = new Builder(function);
        ExactDivision exact = new ExactDivision(b, UnaryOperator.identity());
        Rewriter.run(b, node -> {
            if (node.type() != Type.F32 || (node.op() != Op.DIV && node.op() != Op.SQRT)) return false;
            if (function.setting().fastMath() && Position.isUsers(node)) return false;
            node.replaceWith(
                    node.op() == Op.DIV ? exact.divide(node.operand(0), node.operand(1)) : exact.root(node.operand(0)));
            return true;
        });
    }

    Node divide(Node x, Node y) {
        Parts top = parts(x);
        Parts bottom = parts(y);
        Node divisor = bottom.significand;
        Node less = b.select(b.op(Op.LT, top.significand, divisor), b.i32(1), b.i32(0));
        Node dividend = b.op(Op.SHL, top.significand, less);
        Node scaled = b.op(Op.SHL, dividend, FRACTION_BITS + 1);
        Node guess = leadingBits(b.op(Op.DIV, b.convert(Type.F32, dividend), b.convert(Type.F32, divisor)));
        Node quotient = corrected(guess, b.op(Op.SUB, scaled, b.op(Op.MUL, guess, divisor)), divisor);
        Node inexact = b.op(Op.NE, scaled, b.op(Op.MUL, quotient, divisor));
        Node exponent = b.op(Op.ADD, b.op(Op.SUB, b.op(Op.SUB, top.exponent, bottom.exponent), less), BIAS);
        Node sign = b.op(Op.AND, b.op(Op.XOR, b.bitsOf(x), b.bitsOf(y)), Integer.MIN_VALUE);
        Node usual = b.bitcast(Type.F32, b.op(Op.OR, sign, round(quotient, inexact, exponent)));
        return b.select(b.op(Op.AND, isUsual(x), isUsual(y)), usual, b.op(Op.DIV, oneIfUsual(x), oneIfUsual(y)));
    }

    Node root(Node x) {
        Parts parts = parts(x);
        Node power = b.op(Op.SUB, parts.exponent, BIAS);
        Node square = b.op(Op.SHL, parts.significand, b.op(Op.AND, power, 1));
        Node scaled = b.op(Op.SHL, square, FRACTION_BITS + 2);
        Node guess =
                leadingBits(b.op(Op.SQRT, b.op(Op.MUL, b.convert(Type.F32, square), b.floating(Type.F32, 0x1p-23))));
        // A step of Newton's method never falls short, and here goes at most one too far.
        Node root = corrected(guess, b.op(Op.SUB, scaled, b.op(Op.MUL, guess, guess)), b.op(Op.SHL, guess, 1));
        root = b.op(Op.ADD, root, b.op(Op.SHR, b.op(Op.SUB, scaled, b.op(Op.MUL, root, root)), 31));
        // No root lies halfway between two floats, or is subnormal.
        Node exponent = b.op(Op.SHL, b.op(Op.ADD, b.op(Op.SHR, power, 1), BIAS - 1), FRACTION_BITS);
        Node usual = b.bitcast(Type.F32, b.op(Op.ADD, exponent, b.op(Op.USHR, b.op(Op.ADD, root, 1), 1)));
        Node positive = b.op(Op.LT, b.i32(0), b.bitsOf(x));
        return b.select(b.op(Op.AND, isUsual(x), positive), usual, b.op(Op.SQRT, oneIfUsual(x)));
    }

    /** The bits of a positive float, from its 25 leading bits and whether any others are set. */
    private Node round(Node leading, Node inexact, Node exponent) {
        Node normal = b.op(Op.MAX, exponent, 1);
        Node dropped = b.op(Op.MIN, b.op(Op.SUB, normal, exponent), FRACTION_BITS + 3);
        Node kept = b.op(Op.USHR, leading, dropped);
        Node sticky = b.op(Op.OR, inexact, b.op(Op.NE, b.op(Op.SHL, kept, dropped), leading));
        Node up = b.select(sticky, b.i32(1), b.op(Op.AND, b.op(Op.USHR, kept, 1), 1));
        Node bits = b.op(
                Op.ADD, b.op(Op.SHL, b.op(Op.SUB, normal, 1), FRACTION_BITS), b.op(Op.USHR, b.op(Op.ADD, kept, up), 1));
        return b.select(b.op(Op.LE, exponent, 2 * BIAS), bits, b.i32(INFINITY));
    }

    private Node leadingBits(Node fromOneToTwo) {
        return b.convert(Type.I32, b.op(Op.MUL, guessed.apply(fromOneToTwo), b.floating(Type.F32, 0x1p24)));
    }

    private Node corrected(Node guess, Node remainder, Node divisor) {
        Node steps = b.op(Op.DIV, b.op(Op.ADD, remainder, b.op(Op.MUL, divisor, SLACK)), divisor);
        return b.op(Op.ADD, guess, b.op(Op.SUB, steps, SLACK));
    }

    private Parts parts(Node x) {
        Node exponent = b.op(Op.MAX, b.op(Op.USHR, magnitude(x), FRACTION_BITS), 1);
        Node significand = b.op(Op.SUB, magnitude(x), b.op(Op.SHL, b.op(Op.SUB, exponent, 1), FRACTION_BITS));
        Node shift = b.op(Op.SUB, b.op(Op.LEADING_ZEROS, significand), Integer.SIZE - 1 - FRACTION_BITS);
        return new Parts(b.op(Op.SHL, significand, shift), b.op(Op.SUB, exponent, shift));
    }

    private Node magnitude(Node x) {
        return b.op(Op.AND, b.bitsOf(x), Integer.MAX_VALUE);
    }

    /** Whether it is finite and not zero. */
    private Node isUsual(Node x) {
        return b.op(Op.BELOW, b.op(Op.SUB, magnitude(x), 1), INFINITY - 1);
    }

    /** Beside a zero, an infinity or a NaN only the sign of a usual number counts, and every device is exact on those. */
    private Node oneIfUsual(Node x) {
        Node one = b.op(Op.OR, b.op(Op.AND, b.bitsOf(x), Integer.MIN_VALUE), ONE);
        return b.select(isUsual(x), b.bitcast(Type.F32, one), x);
    }
}
