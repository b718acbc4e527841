package dev.gatun.rtl.codegen;

import dev.gatun.lanes.TaskBuilder;
import dev.gatun.lanes.Value;
import dev.gatun.rtl.graph.Field;
import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Op;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.run.Element;
import java.util.function.Function;

/** The code for each kind of node, without branches. It masks a result only if that may have overflowed, and only for users that mind. */
final class Operations {
    private final TaskBuilder code;
    private final Function<Node, Term> terms;

    Operations(TaskBuilder code, Function<Node, Term> terms) {
        this.code = code;
        this.terms = terms;
    }

    static boolean isWide(Node node) {
        return node.width() > Integer.SIZE;
    }

    Term compute(Node node) {
        boolean wide = isWide(node);
        Node x = node.operand(0);
        Node y = node.operand(node.arity() - 1);
        return switch (node.op()) {
            case READ -> Term.of(read(node.slot(), x));
            case TABLE ->
                Term.of(code.lookUp(Element.storage(node.width()), node.table(), clean(x).and(Graph.mask(x.width()))));
            case BITS -> bits(node);
            case EXTEND ->
                Term.masked(extended(low(x, (int) node.value(), wide), (int) node.value(), wide), node.width());
            case AND -> Term.of(clean(x, wide).and(clean(y, wide)));
            case OR -> Term.of(clean(x, wide).or(clean(y, wide)));
            case XOR ->
                node.isNegation()
                        ? negation(terms.apply(x))
                        : Term.of(clean(x, wide).xor(clean(y, wide)));
            case ADD -> wrapped(low(x, node).add(low(y, node)), node, Math.max(x.width(), y.width()) + 1);
            case SUB -> Term.masked(low(x, node).sub(low(y, node)), node.width());
            case MUL -> wrapped(low(x, node).mul(low(y, node)), node, x.width() + y.width());
            case MUL_HIGH -> Term.of(Term.sized(mulHigh(clean(x, true), clean(y, true)), wide));
            case DIV ->
                Term.of(Term.sized(
                        divide(clean(x, true), clean(y, true), Math.max(x.width(), y.width()) == Long.SIZE), wide));
            case SHIFT_LEFT ->
                wrapped(
                        Term.sized(clean(x, wide || y.width() > 5).shiftLeft(clean(y)), wide),
                        node,
                        x.width() + (int) Graph.mask(y.width()));
            case SHIFT_RIGHT ->
                Term.of(Term.sized(clean(x, wide || y.width() > 5).shiftRightUnsigned(clean(y)), wide));
            case EQ, LESS -> comparison(node, clean(x, isWide(x) || isWide(y)), clean(y, isWide(x) || isWide(y)));
            case PARITY -> Term.masked(clean(x).bitCount().toInt(), 1);
            case MUX -> Term.of(mux(x, node.operand(1), y, wide));
            case CASE -> {
                Value chosen = clean(y, wide);
                for (int k = 0; k < node.arity() - 2; k += 2)
                    chosen = terms.apply(node.operand(k)).holds().select(clean(node.operand(k + 1), wide), chosen);
                yield Term.of(chosen);
            }
            case CONST, STATE -> throw new IllegalArgumentException(node.op() + " is not computed");
        };
    }

    /** The mask costs less than the check that it spares. */
    private Value read(Slot array, Node index) {
        Value at = clean(index);
        return code.load(
                Element.storage(array.width()),
                array.offset(),
                array.length(),
                Graph.mask(index.width()) < array.length() ? at.and(Graph.mask(index.width())) : at);
    }

    private static Term comparison(Node node, Value left, Value right) {
        return Term.comparing(node.op() == Op.EQ ? () -> left.eq(right) : () -> left.below(right));
    }

    private static Term negation(Term bit) {
        return bit.comparison() == null
                ? Term.of(bit.clean().xor(bit.clean().like(1)))
                : Term.comparing(() -> bit.holds().not());
    }

    private Value extended(Value value, int from, boolean wide) {
        Value unused = code.constant((wide ? Long.SIZE : Integer.SIZE) - from);
        return from == 1
                ? value.like(0).sub(value.and(1))
                : value.shiftLeft(unused).shiftRight(unused);
    }

    private Value mux(Node condition, Node ifOne, Node ifZero, boolean wide) {
        Term chooser = terms.apply(condition);
        if (ifOne.width() == 1 && ifZero.width() == 1 && (ifOne.isConstant() || ifZero.isConstant())) {
            Node fixed = ifZero.isConstant() ? ifZero : ifOne;
            Value other = clean(ifZero.isConstant() ? ifOne : ifZero);
            Value gate = (fixed.isConstant(1) == ifZero.isConstant() ? negation(chooser) : chooser).clean();
            return fixed.isConstant(1) ? other.or(gate) : other.and(gate);
        }
        Value first = clean(ifOne, wide);
        Value second = clean(ifZero, wide);
        return chooser.holds().select(first, second);
    }

    private Term bits(Node node) {
        boolean wide = isWide(node);
        Field first = node.field(0);
        if (isRotation(node)) return Term.of(clean(node.operand(0)).rotateLeft(code.constant(first.width())));
        Value joined = wide ? code.constant(node.value()) : code.constant((int) node.value());
        for (int k = 0; k < node.arity(); k++) joined = joined.or(field(node.operand(k), node.field(k), wide));
        if (node.width() > 1) return Term.of(joined);
        Value source = low(node.operand(0), first.from() + 1, first.from() >= Integer.SIZE);
        return new Term(
                joined,
                joined,
                first.from() < Integer.SIZE
                        ? () -> source.and(1L << first.from()).eq(0).not()
                        : null);
    }

    private static boolean isRotation(Node node) {
        return node.arity() == 2
                && node.operand(0) == node.operand(1)
                && node.width() % Integer.SIZE == 0
                && node.operand(0).width() == node.width()
                && node.field(0)
                        .equals(new Field(
                                node.field(1).width(),
                                node.width() - node.field(1).width(),
                                0))
                && node.field(1).from() == 0;
    }

    private Value field(Node source, Field field, boolean wide) {
        int end = field.from() + field.width();
        boolean moreAbove = end < source.width();
        Value value =
                moreAbove ? low(source, end, wide || end > Integer.SIZE) : clean(source, wide || end > Integer.SIZE);
        int shift = field.to() - field.from();
        value = Term.sized(
                shift >= 0 ? value.shiftLeft(code.constant(shift)) : value.shiftRightUnsigned(code.constant(-shift)),
                wide);
        boolean masks = (field.from() > 0 && field.to() > 0)
                || (moreAbove && field.to() + field.width() < (wide ? Long.SIZE : Integer.SIZE));
        return masks ? value.and(Graph.mask(field.width()) << field.to()) : value;
    }

    private Value mulHigh(Value x, Value y) {
        Value top = code.constant(Long.SIZE - 1);
        return x.mulHigh(y).add(x.shiftRight(top).and(y)).add(y.shiftRight(top).and(x));
    }

    /** With all 64 bits, half the dividend gives the quotient to within one, unless the divisor is so large that it is 0 or 1. */
    private Value divide(Value x, Value y, boolean full) {
        if (!full) return x.div(y);
        Value one = code.constant(1);
        Value nearly = y.lessThan(y.like(0))
                .select(x.like(0), x.shiftRightUnsigned(one).div(y).shiftLeft(one));
        return y.eq(0)
                .select(
                        x.like(0),
                        nearly.add(x.sub(nearly.mul(y)).below(y).not().toLong()));
    }

    private static Term wrapped(Value raw, Node node, int exactWidth) {
        return node.width() < exactWidth ? Term.masked(raw, node.width()) : Term.of(raw);
    }

    private Value clean(Node operand) {
        return terms.apply(operand).clean();
    }

    private Value clean(Node operand, boolean wide) {
        return terms.apply(operand).clean(wide);
    }

    private Value low(Node operand, Node user) {
        return low(operand, user.width(), isWide(user));
    }

    /** A value that is right in its low bits. */
    private Value low(Node operand, int bits, boolean wide) {
        Term term = terms.apply(operand);
        return Term.sized(operand.width() >= bits ? term.raw() : term.clean(), wide);
    }
}
