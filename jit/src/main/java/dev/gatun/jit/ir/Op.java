package dev.gatun.jit.ir;

import java.util.Locale;

/**
 * The table of operations. Each means what its namesake in Java means, and none traps: where Java throws, the lifter
 * puts a {@link #CHECK} first.
 */
public enum Op {
    /** The immediate, in every lane. */
    CONST(Form.LEAF, 0),
    /** The word of the parameter block that the immediate numbers. */
    SLOT(Form.LEAF, 0),
    /** A slot that holds an array's address. The host may not know it, since a Java array can move between calls. */
    ADDRESS(Form.LEAF, 0),
    /** The item's coordinate in the dimension that the immediate numbers. */
    INDEX(Form.LEAF, 0),
    /** The address of the function's constant table that the immediate numbers. */
    TABLE(Form.LEAF, 0),
    /** A block's parameter. */
    PARAM(Form.LEAF, 0),

    ADD(Form.COMMUTATIVE, 1),
    SUB(Form.BINARY, 1),
    MUL(Form.COMMUTATIVE, 3),
    /** The high half of the signed product. */
    MUL_HIGH(Form.COMMUTATIVE, 8),
    /** An integer quotient by zero is an unspecified value. */
    DIV(Form.BINARY, 20),
    /** Integers only. A remainder by zero is an unspecified value. */
    REM(Form.BINARY, 24),
    MIN(Form.COMMUTATIVE, 2),
    MAX(Form.COMMUTATIVE, 2),
    AND(Form.COMMUTATIVE, 1),
    OR(Form.COMMUTATIVE, 1),
    XOR(Form.COMMUTATIVE, 1),
    SHL(Form.SHIFT, 1),
    SHR(Form.SHIFT, 1),
    USHR(Form.SHIFT, 1),
    ROTATE_LEFT(Form.SHIFT, 2),
    /** Booleans only. */
    NOT(Form.UNARY, 1),
    /** Floating types only. */
    NEG(Form.UNARY, 1),
    ABS(Form.UNARY, 1),
    SQRT(Form.UNARY, 20),
    FLOOR(Form.UNARY, 2),
    CEIL(Form.UNARY, 2),
    RINT(Form.UNARY, 2),
    /** The count has the operand's type, as has that of {@link #BIT_COUNT}. */
    LEADING_ZEROS(Form.UNARY, 10),
    BIT_COUNT(Form.UNARY, 10),
    /**
     * The multiplier with which {@link #MUL_HIGH} divides by the operand. No emitter has it: it is folded, or computed
     * on the host.
     */
    RECIPROCAL(Form.UNARY, 100),
    FMA(Form.TERNARY, 3),

    EQ(Form.COMPARISON, 1),
    NE(Form.COMPARISON, 1),
    LT(Form.COMPARISON, 1),
    LE(Form.COMPARISON, 1),
    /** Unsigned less-than. */
    BELOW(Form.COMPARISON, 1),
    /** Condition, value if true, value if false. */
    SELECT(Form.SELECT, 1),
    /** Java's cast between number types. */
    CONVERT(Form.CAST, 4),
    /** The same bits as another type of the same width. */
    BITCAST(Form.CAST, 1),

    /** Address, index. */
    LOAD(Form.READ, 12),
    /** Address, index, value. */
    STORE(Form.WRITE, 12),
    /** Condition, values. Unless the condition holds, records the site in the immediate and the values, and ends the item. */
    CHECK(Form.CHECK, 2),

    // The rest belong to the SIMD form.

    /** The argument of the native call that the immediate numbers. */
    ARGUMENT(Form.LEAF, 0),
    /** Each lane's number. */
    LANES(Form.LEAF, 0),
    /** The scalar operand in every lane. */
    SPLAT(Form.CAST, 2),
    /** Lane 0 of the operand. */
    FIRST(Form.CAST, 2),
    /** An int with one bit for each lane of a mask. */
    MASK_BITS(Form.CAST, 2),
    /** The address of a copy of the vector's lanes, which nothing writes to. */
    STASH(Form.CAST, 2),
    /** Address, scalar index, mask: lane k loads the element at index + k. */
    LOAD_RUN(Form.READ, 2),
    /** Address, scalar index, value, mask: lane k stores the element at index + k. */
    STORE_RUN(Form.WRITE, 2),
    /** Scalar address, vector of indexes, mask. */
    GATHER(Form.READ, 12);

    /** What operands an operation takes, and what it does besides giving a value. */
    public enum Form {
        LEAF,
        UNARY,
        BINARY,
        COMMUTATIVE,
        /** The second operand is an int, of which only the low five or six bits count. */
        SHIFT,
        TERNARY,
        COMPARISON,
        SELECT,
        /** One operand, and a result whose type is stated. */
        CAST,
        READ,
        WRITE,
        CHECK
    }

    private final Form form;
    private final int cost;

    Op(Form form, int cost) {
        this.form = form;
        this.cost = cost;
    }

    public Form form() {
        return form;
    }

    /** Roughly the cycles that the operation takes on one vector. */
    public int cost() {
        return cost;
    }

    /** Whether the result depends on the operands alone, so that the operation may be moved, repeated or dropped. */
    public boolean isPure() {
        return form != Form.READ && !hasEffect();
    }

    public boolean hasEffect() {
        return form == Form.WRITE || form == Form.CHECK;
    }

    public boolean accessesMemory() {
        return form == Form.READ || form == Form.WRITE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
