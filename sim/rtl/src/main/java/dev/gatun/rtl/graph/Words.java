package dev.gatun.rtl.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/** Arithmetic on words of any width, without branches or loops. Two operands have one width, which the result has too. */
public final class Words {
    private final Graph g;

    public Words(Graph graph) {
        g = graph;
    }

    public Word of(Node low, int width) {
        return Word.of(width, k -> k == 0 ? g.slice(low, 0, width) : g.zero);
    }

    /** The lowest limb. */
    public Node low(Word x) {
        return limb(x, 0);
    }

    public Word slice(Word x, int from, int width) {
        return from == 0 && width == x.width()
                ? x
                : new Word.Joiner(g).add(x, from, width).word();
    }

    public Node bit(Word x, int index) {
        return index < 0 ? g.zero : g.slice(limb(x, index / Long.SIZE), index % Long.SIZE, 1);
    }

    public Node sign(Word x) {
        return bit(x, x.width() - 1);
    }

    /** A bit in every place. */
    public Word repeated(Node bit, int width) {
        return Word.of(width, k -> g.extend(bit, 1, Word.limbWidth(width, k)));
    }

    public Word each(Word x, Word y, BinaryOperator<Node> operation) {
        return Word.of(x.width(), k -> operation.apply(x.limb(k), y.limb(k)));
    }

    public Word not(Word x) {
        return Word.of(x.width(), k -> g.not(x.limb(k), x.limbWidth(k)));
    }

    public Word mux(Node condition, Word ifOne, Word ifZero) {
        return Word.of(ifOne.width(), k -> g.mux(condition, ifOne.limb(k), ifZero.limb(k)));
    }

    /** The bits of one word where a mask has ones, and of another elsewhere. */
    public Word merge(Word mask, Word ifOne, Word ifZero) {
        return Word.of(
                mask.width(), k -> g.xor(ifZero.limb(k), g.and(mask.limb(k), g.xor(ifOne.limb(k), ifZero.limb(k)))));
    }

    public Node isSet(Word x) {
        Node any = g.zero;
        for (Node limb : x.limbs()) any = g.or(any, limb);
        return g.isSet(any);
    }

    public Node parity(Word x) {
        Node folded = g.zero;
        for (Node limb : x.limbs()) folded = g.xor(folded, limb);
        return g.parity(folded);
    }

    public Node eq(Word x, Word y) {
        return x.limbs().size() == 1 ? g.eq(x.limb(0), y.limb(0)) : g.not(isSet(each(x, y, g::xor)));
    }

    public Node less(Word x, Word y, boolean signed) {
        Node less = g.zero;
        for (int k = 0; k < x.limbs().size(); k++) {
            Node flip = g.constant(signed && k == x.limbs().size() - 1 ? 1L << (x.limbWidth(k) - 1) : 0);
            less = g.or(
                    g.less(g.xor(x.limb(k), flip), g.xor(y.limb(k), flip)), g.and(g.eq(x.limb(k), y.limb(k)), less));
        }
        return less;
    }

    public Word add(Word x, Word y) {
        return add(x, y, g.zero);
    }

    public Word sub(Word x, Word y) {
        return x.limbs().size() == 1 ? of(g.sub(x.limb(0), y.limb(0), x.width()), x.width()) : add(x, not(y), g.one);
    }

    public Word negate(Word x) {
        return sub(of(g.zero, x.width()), x);
    }

    public Word mul(Word x, Word y) {
        Word product = of(g.zero, x.width());
        for (int k = 0; k < y.limbs().size(); k++) {
            int row = k;
            if (y.limb(row).isConstant(0)) continue;
            product = add(product, Word.of(x.width(), at -> g.mul(limb(x, at - row), y.limb(row), x.limbWidth(at))));
            product = add(
                    product,
                    Word.of(
                            x.width(),
                            at -> g.slice(g.mulHigh(limb(x, at - row - 1), y.limb(row)), 0, x.limbWidth(at))));
        }
        return product;
    }

    /** The unsigned quotient and remainder, which are both 0 if the divisor is. */
    public List<Word> divide(Word x, Word y) {
        int width = Math.max(significantWidth(x), significantWidth(y));
        Word none = of(g.zero, x.width());
        if (width <= Long.SIZE) {
            Node quotient = g.div(low(x), low(y));
            Word rest = of(g.sub(low(x), g.mul(quotient, low(y), width), width), x.width());
            return List.of(of(quotient, x.width()), mux(isSet(y), rest, none));
        }
        // Long division. The remainder is below the divisor, so it needs only one bit more than that while it is
        // shifted.
        int restWidth = significantWidth(y) + 1;
        Word divisor = slice(y, 0, restWidth);
        Word rest = of(g.zero, restWidth);
        List<Node> digits = new ArrayList<>();
        for (int k = significantWidth(x) - 1; k >= 0; k--) {
            rest = new Word.Joiner(g).add(x, k, 1).add(rest, 0, restWidth - 1).word();
            digits.add(g.not(less(rest, divisor, false)));
            rest = sub(rest, each(divisor, repeated(digits.getLast(), restWidth), g::and));
        }
        Word.Joiner quotient = new Word.Joiner(g);
        for (Node digit : digits.reversed()) quotient.add(digit, 0, 1);
        return List.of(
                mux(isSet(y), slice(quotient.word(), 0, x.width()), none),
                mux(isSet(y), slice(rest, 0, x.width()), none));
    }

    /** The exponent is unsigned, and of any width. */
    public Word power(Word base, Word exponent) {
        Word result = of(g.one, base.width());
        Word square = base;
        // After as many squarings as it has bits, a number is 0 or 1 for good.
        int steps = Math.min(significantWidth(exponent), base.width());
        for (int k = 0; k < steps; k++) {
            result = mux(bit(exponent, k), mul(result, square), result);
            square = mul(square, square);
        }
        return mux(g.and(isSetFrom(exponent, steps), g.not(bit(base, 0))), of(g.zero, base.width()), result);
    }

    /** The count is unsigned, and of any width, as is that of {@link #shiftRight}. */
    public Word shiftLeft(Word x, Word count) {
        Word moved = byLimbs(x, count, -1);
        Node near = nearCount(x, count);
        return unlessTooFar(count, Word.of(x.width(), k -> {
            Node carried = g.shiftRight(g.slice(limb(moved, k - 1), 1, Long.SIZE), g.not(near, 6));
            return g.or(g.shiftLeft(moved.limb(k), near, x.limbWidth(k)), g.slice(carried, 0, x.limbWidth(k)));
        }));
    }

    public Word shiftRight(Word x, Word count) {
        Word moved = byLimbs(x, count, 1);
        Node near = nearCount(x, count);
        return unlessTooFar(count, Word.of(x.width(), k -> {
            Node carried = g.shiftLeft(g.shiftLeft(limb(moved, k + 1), g.one, Long.SIZE), g.not(near, 6), Long.SIZE);
            return g.or(g.shiftRight(moved.limb(k), near), carried);
        }));
    }

    /** How many bits of a count can move a word by less than its width, rounded up to a machine's shift. */
    private static int countWidth(Word x) {
        return Math.max(5, Graph.widthOf(Math.max(x.width() - 1, 0)));
    }

    private Node nearCount(Word x, Word count) {
        return g.slice(low(count), 0, Math.min(6, countWidth(x)));
    }

    private Word byLimbs(Word x, Word count, int direction) {
        Word moved = x;
        for (int k = countWidth(x) - 1; k >= 6; k--) {
            Word before = moved;
            int distance = direction << (k - 6);
            moved = mux(
                    bit(count, k),
                    Word.of(x.width(), at -> g.slice(limb(before, at + distance), 0, x.limbWidth(at))),
                    before);
        }
        return moved;
    }

    private Word unlessTooFar(Word count, Word shifted) {
        return mux(isSetFrom(count, countWidth(shifted)), of(g.zero, shifted.width()), shifted);
    }

    private Node isSetFrom(Word x, int first) {
        return isSet(slice(x, first, Math.max(0, x.width() - first)));
    }

    private Word add(Word x, Word y, Node carryIn) {
        List<Node> limbs = new ArrayList<>();
        Node carry = carryIn;
        for (int k = 0; k < x.limbs().size(); k++) {
            Node partial = g.add(x.limb(k), y.limb(k), x.limbWidth(k));
            limbs.add(g.add(partial, carry, x.limbWidth(k)));
            if (k + 1 < x.limbs().size()) carry = g.or(g.less(partial, x.limb(k)), g.less(limbs.getLast(), partial));
        }
        return new Word(x.width(), limbs);
    }

    private static int significantWidth(Word x) {
        for (int k = x.limbs().size() - 1; k >= 0; k--) {
            if (!x.limb(k).isConstant(0)) return k * Long.SIZE + x.limb(k).width();
        }
        return 1;
    }

    private Node limb(Word x, int k) {
        return k < 0 || k >= x.limbs().size() ? g.zero : x.limb(k);
    }
}
