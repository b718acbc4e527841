package dev.gatun.rtl.graph;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value of up to 64 bits. Its width is a bound: all higher bits are zero, so extending with zeros takes no node. A {@link Graph}
 * makes each distinct one once, and after its operands.
 */
public final class Node {
    static final Node[] NONE = {};
    static final Field[] NO_FIELDS = {};

    final Op op;
    final int width;
    final long value;
    final Node[] operands;
    final Field[] fields;

    /** A slot, or a table. */
    private final @Nullable Object source;

    final int id;

    Node(int id, Op op, int width, long value, Node[] operands, Field[] fields, @Nullable Object source) {
        this.id = id;
        this.op = op;
        this.width = width;
        this.value = value;
        this.operands = operands;
        this.fields = fields;
        this.source = source;
    }

    /** Its place in {@link Graph#nodes}. */
    public int id() {
        return id;
    }

    public Op op() {
        return op;
    }

    public int width() {
        return width;
    }

    public long value() {
        return value;
    }

    public int arity() {
        return operands.length;
    }

    public Node operand(int k) {
        return operands[k];
    }

    public Field field(int k) {
        return fields[k];
    }

    public Slot slot() {
        return (Slot) Objects.requireNonNull(source);
    }

    public long[] table() {
        return (long[]) Objects.requireNonNull(source);
    }

    public boolean isConstant() {
        return op == Op.CONST;
    }

    public boolean isConstant(long bits) {
        return op == Op.CONST && value == bits;
    }

    public boolean isChoice() {
        return op == Op.MUX || op == Op.CASE;
    }

    /** Whether it is the negation of its first operand, which has one bit. */
    public boolean isNegation() {
        return op == Op.XOR && width == 1 && operands[1].isConstant(1);
    }

    public int cost() {
        return op.cost() * (op == Op.BITS ? operands.length : op == Op.CASE ? operands.length / 2 : 1);
    }

    boolean sameOperation(Node other) {
        return op == other.op
                && width == other.width
                && value == other.value
                && Objects.equals(source, other.source)
                && Arrays.equals(operands, other.operands)
                && Arrays.equals(fields, other.fields);
    }

    int operationHash() {
        long hash = (op.name().hashCode() * 67L + width) * 0x9e3779b97f4a7c15L + value + Objects.hashCode(source);
        for (Node operand : operands) hash = hash * 0x9e3779b97f4a7c15L + operand.id;
        for (Field field : fields)
            hash = hash * 0x9e3779b97f4a7c15L + (field.from() << 16 | field.width() << 8 | field.to());
        return (int) ((hash * 0x9e3779b97f4a7c15L) >>> 32);
    }

    /** The same in every process, so that no result depends on chance. */
    @Override
    @SuppressWarnings("EqualsHashCode") // A node equals only itself.
    public int hashCode() {
        return id;
    }
}
