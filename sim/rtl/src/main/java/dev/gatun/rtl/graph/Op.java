package dev.gatun.rtl.graph;

/** What a {@link Node} computes. Operands are unsigned, and each result is taken modulo two to the node's width. */
public enum Op {
    /** The node's value. */
    CONST(0),
    /** What the node's slot holds. */
    STATE(0),
    /** The element of the node's slot that the operand indexes. The index is in bounds. */
    READ(3),
    /** The element of the node's table that the operand indexes. The index is in bounds. */
    TABLE(3),
    /** The node's value, with a {@link Field} of each operand put into it. No operand is itself of this kind. */
    BITS(2),
    /** The operand, extended from the bit below the node's value. */
    EXTEND(2),
    AND(1),
    OR(1),
    XOR(1),
    ADD(1),
    SUB(1),
    MUL(3),
    /** The upper 64 bits of the product. */
    MUL_HIGH(8),
    /** The quotient, or 0 if the divisor is. */
    DIV(30),
    /** The count has at most six bits, as has that of {@link #SHIFT_RIGHT}. */
    SHIFT_LEFT(1),
    SHIFT_RIGHT(1),
    EQ(2),
    LESS(2),
    PARITY(2),
    /** A condition of one bit, the value if it is 1, and the value if it is 0. */
    MUX(2),
    /** Pairs of a condition and a value. Exactly one condition is 1. */
    CASE(2);

    private final int cost;

    Op(int cost) {
        this.cost = cost;
    }

    /** Roughly the instructions that it takes; for {@link #BITS} and {@link #CASE}, for each field or pair. */
    public int cost() {
        return cost;
    }
}
