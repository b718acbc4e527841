package dev.gatun.jit.ir;

import org.jspecify.annotations.Nullable;

/** What an {@link Op#ATOMIC} does. All but the last two are relaxed, and all but the last give the old value. */
public enum Atomic {
    ADD(Op.ADD, 1),
    MIN(Op.MIN, 1),
    MAX(Op.MAX, 1),
    AND(Op.AND, 1),
    OR(Op.OR, 1),
    XOR(Op.XOR, 1),
    EXCHANGE(null, 1),
    /** Takes the expected value and the new one, and compares bits. */
    COMPARE_EXCHANGE(null, 2),
    /** A load that later accesses stay behind. */
    ACQUIRE(null, 0),
    /** A store that earlier accesses stay ahead of. */
    RELEASE(null, 1);

    private final @Nullable Op op;
    private final int valueCount;

    Atomic(@Nullable Op op, int valueCount) {
        this.op = op;
        this.valueCount = valueCount;
    }

    /** The operation that combines the old value with the operand, if one does. */
    public @Nullable Op op() {
        return op;
    }

    /** How many operands follow the address and the index. */
    public int valueCount() {
        return valueCount;
    }

    /** The type of the result. */
    public Type result(Element element) {
        return this == RELEASE ? Type.VOID : element.type();
    }

    /** Builds what an element holds afterwards, from what it held before. */
    public Node apply(Builder b, Node old, Node... operands) {
        if (op != null) return b.op(op, old, operands[0]);
        if (this != COMPARE_EXCHANGE) return this == ACQUIRE ? old : operands[0];
        return b.select(b.op(Op.EQ, b.bitsOf(old), b.bitsOf(operands[0])), operands[1], old);
    }
}
