package dev.gatun.lanes;

import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;

/**
 * A boolean, int, long or double that a task computes. Each operation adds code where its {@link TaskBuilder} stands, and means what
 * it does in Java. Nothing is converted by itself.
 *
 * <p>An operation throws {@link IllegalArgumentException} if the kinds of its operands do not fit, or if one was made by another task,
 * or inside a body that has ended.
 */
public final class Value {
    /** What a value is. */
    public enum Kind {
        /** True or false. */
        BOOLEAN,
        /** 32 bits. */
        INT,
        /** 64 bits. */
        LONG,
        /** IEEE binary64. */
        DOUBLE
    }

    final Node node;
    final TaskBuilder.Scope scope;

    /** What an integer is at most, when its bits are read as unsigned. */
    final long bound;

    Value(TaskBuilder.Scope scope, Node node, long bound) {
        this.scope = scope;
        this.node = node;
        long all = node.type().isWide() ? -1 : 0xffffffffL;
        this.bound = node.isConstant() ? node.immediate() & all : least(bound, all);
    }

    /** {@return what it is} */
    public Kind kind() {
        return switch (node.type()) {
            case BOOL -> Kind.BOOLEAN;
            case I32 -> Kind.INT;
            case I64 -> Kind.LONG;
            default -> Kind.DOUBLE;
        };
    }

    /**
     * {@return a constant of this number's kind}
     *
     * @param number of which an int keeps the low bits
     */
    public Value like(long number) {
        require(!node.type().isBool(), "like");
        Builder b = builder();
        return made(
                node.type().isFloating() ? b.floating(Type.F64, (double) number) : b.constant(node.type(), number), -1);
    }

    /**
     * {@return the sum}
     *
     * @param other a number of the same kind
     */
    public Value add(Value other) {
        boolean small = ((bound | other.bound) >>> (node.type().bits() - 1)) == 0;
        return made(onNumbers(Op.ADD, other), small ? bound + other.bound : -1);
    }

    /**
     * {@return the sum with a constant}
     *
     * @param number as {@link #like} takes it
     */
    public Value add(long number) {
        return add(like(number));
    }

    /**
     * {@return the difference}
     *
     * @param other a number of the same kind
     */
    public Value sub(Value other) {
        return made(onNumbers(Op.SUB, other), -1);
    }

    /**
     * {@return the product}
     *
     * @param other a number of the same kind
     */
    public Value mul(Value other) {
        return made(onNumbers(Op.MUL, other), -1);
    }

    /**
     * {@return the high half of the signed product}
     *
     * @param other an integer of the same kind
     */
    public Value mulHigh(Value other) {
        return made(onIntegers(Op.MUL_HIGH, other), -1);
    }

    /**
     * {@return the signed quotient, which for integers is 0 if the divisor is}
     *
     * @param other a number of the same kind
     */
    public Value div(Value other) {
        Value quotient = made(onNumbers(Op.DIV, other), -1);
        return node.type().isFloating() ? quotient : other.eq(0).select(like(0), quotient);
    }

    /**
     * {@return the signed remainder, which is 0 if the divisor is}
     *
     * @param other an integer of the same kind
     */
    public Value rem(Value other) {
        return other.eq(0).select(like(0), made(onIntegers(Op.REM, other), -1));
    }

    /** {@return the square root of a double} */
    public Value sqrt() {
        require(node.type().isFloating(), "sqrt");
        return made(builder().op(Op.SQRT, node), -1);
    }

    /**
     * {@return the bits that both have}
     *
     * @param other a boolean or an integer of the same kind
     */
    public Value and(Value other) {
        return made(onBits(Op.AND, other), least(bound, other.bound));
    }

    /**
     * {@return an integer's bits under a mask}
     *
     * @param mask as {@link #like} takes it
     */
    public Value and(long mask) {
        return and(like(mask));
    }

    /**
     * {@return the bits that either has}
     *
     * @param other a boolean or an integer of the same kind
     */
    public Value or(Value other) {
        return made(onBits(Op.OR, other), filled(bound | other.bound));
    }

    /**
     * {@return the bits that just one has}
     *
     * @param other a boolean or an integer of the same kind
     */
    public Value xor(Value other) {
        return made(onBits(Op.XOR, other), filled(bound | other.bound));
    }

    /** {@return a boolean's negation, or an integer's complement} */
    public Value not() {
        return node.type().isBool() ? made(builder().not(node), -1) : xor(like(-1));
    }

    /**
     * {@return {@code this << count}}
     *
     * @param count an int, of which the low five or six bits count
     */
    public Value shiftLeft(Value count) {
        Node shifted = shift(Op.SHL, count);
        int room = Long.numberOfLeadingZeros(bound) - (Long.SIZE - node.type().bits());
        return made(shifted, count.node.isConstant() && count.bound <= room ? bound << count.bound : -1);
    }

    /**
     * {@return {@code this >> count}}
     *
     * @param count an int, of which the low five or six bits count
     */
    public Value shiftRight(Value count) {
        return made(shift(Op.SHR, count), -1);
    }

    /**
     * {@return {@code this >>> count}}
     *
     * @param count an int, of which the low five or six bits count
     */
    public Value shiftRightUnsigned(Value count) {
        return made(
                shift(Op.USHR, count),
                count.node.isConstant() ? bound >>> (count.bound % node.type().bits()) : bound);
    }

    /**
     * {@return the bits rotated towards the top}
     *
     * @param count an int, of which the low five or six bits count
     */
    public Value rotateLeft(Value count) {
        return made(shift(Op.ROTATE_LEFT, count), -1);
    }

    /** {@return how many bits of an integer are set, as an integer of its kind} */
    public Value bitCount() {
        require(node.type().isInteger(), "bitCount");
        return made(builder().op(Op.BIT_COUNT, node), Long.SIZE);
    }

    /**
     * {@return the lesser of this integer and a constant, both read as unsigned} As an index, it needs no check against a greater length.
     *
     * @param limit as {@link #like} takes it
     */
    public Value atMost(long limit) {
        Value most = like(limit);
        return made(below(most).select(this, most).node, least(bound, most.bound));
    }

    /**
     * {@return whether both are equal}
     *
     * @param other a number of the same kind
     */
    public Value eq(Value other) {
        return made(onNumbers(Op.EQ, other), -1);
    }

    /**
     * {@return whether this equals a constant}
     *
     * @param number as {@link #like} takes it
     */
    public Value eq(long number) {
        return eq(like(number));
    }

    /**
     * {@return whether this is less, with signs}
     *
     * @param other a number of the same kind
     */
    public Value lessThan(Value other) {
        return made(onNumbers(Op.LT, other), -1);
    }

    /**
     * {@return whether this is less, with both read as unsigned}
     *
     * @param other an integer of the same kind
     */
    public Value below(Value other) {
        return made(onIntegers(Op.BELOW, other), -1);
    }

    /**
     * {@return one of two values, as this boolean says} Both are computed; {@link TaskBuilder#choose} computes only one.
     *
     * @param ifTrue any value
     * @param ifFalse one of the same kind
     */
    public Value select(Value ifTrue, Value ifFalse) {
        require(node.type().isBool(), "select");
        ifTrue.requireSame(ifFalse, "select");
        return made(
                builder(ifTrue, ifFalse).select(node, ifTrue.node, ifFalse.node),
                greatest(ifTrue.bound, ifFalse.bound));
    }

    /** {@return this cast to an int; a boolean gives 0 or 1} */
    public Value toInt() {
        return cast(Type.I32);
    }

    /** {@return this cast to a long; a boolean gives 0 or 1} */
    public Value toLong() {
        return cast(Type.I64);
    }

    /** {@return this as a long, with an int read as unsigned} */
    public Value toUnsignedLong() {
        return node.type() == Type.I32 ? made(toLong().and(0xffffffffL).node, bound) : toLong();
    }

    /** {@return this cast to a double; a boolean gives 0 or 1} */
    public Value toDouble() {
        return node.type().isBool() ? toInt().toDouble() : cast(Type.F64);
    }

    private Value cast(Type type) {
        Builder b = builder();
        if (node.type().isBool()) {
            return made(b.select(node, b.constant(type, 1), b.constant(type, 0)), 1);
        }
        boolean kept =
                node.type().isInteger() && (node.type().isWide() || type == Type.I32 || bound <= Integer.MAX_VALUE);
        return made(b.convert(type, node), kept ? bound : -1);
    }

    private Node onNumbers(Op op, Value other) {
        require(!node.type().isBool(), op);
        return binary(op, other);
    }

    private Node onIntegers(Op op, Value other) {
        require(node.type().isInteger(), op);
        return binary(op, other);
    }

    private Node onBits(Op op, Value other) {
        require(!node.type().isFloating(), op);
        return binary(op, other);
    }

    private Node binary(Op op, Value other) {
        requireSame(other, op);
        return builder(other).op(op, node, other.node);
    }

    private Node shift(Op op, Value count) {
        require(node.type().isInteger(), op);
        count.require(count.node.type() == Type.I32, "a shift's count");
        return builder(count).op(op, node, count.node);
    }

    private Builder builder(Value... others) {
        TaskBuilder task = scope.task();
        task.use(this);
        for (Value other : others) {
            task.use(other);
        }
        return task.builder;
    }

    private Value made(Node result, long most) {
        return scope.task().value(result, most);
    }

    void require(boolean fits, Object use) {
        if (!fits) {
            throw new IllegalArgumentException(
                    scope.task() + ": " + use + " cannot take a value of the kind " + kind());
        }
    }

    void requireSame(Value other, Object use) {
        if (node.type() != other.node.type()) {
            throw new IllegalArgumentException(
                    scope.task() + ": " + use + " cannot mix the kinds " + kind() + " and " + other.kind());
        }
    }

    private static long least(long a, long b) {
        return Long.compareUnsigned(a, b) < 0 ? a : b;
    }

    static long greatest(long a, long b) {
        return Long.compareUnsigned(a, b) < 0 ? b : a;
    }

    private static long filled(long bits) {
        return bits == 0 ? 0 : -1L >>> Long.numberOfLeadingZeros(bits);
    }
}
