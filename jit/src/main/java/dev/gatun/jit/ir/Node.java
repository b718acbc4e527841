package dev.gatun.jit.ir;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An operation and the value that it gives. Leaves other than parameters belong to no block and are available
 * everywhere.
 *
 * <p>There are no use lists. A pass that finds a better node calls {@link #replaceWith}, and every read of an operand
 * follows such replacements.
 */
public final class Node {
    static final Node[] NONE = {};

    private static final Region[] REGIONS = Region.values();
    private static final Atomic[] ATOMICS = Atomic.values();

    private final int id;
    private final Op op;
    private final Type type;
    private final long immediate;
    private final @Nullable Element element;
    private final Node[] operands;
    private final @Nullable Position position;
    private @Nullable Block block;
    private @Nullable Node replacement;

    Node(
            int id,
            Op op,
            Type type,
            long immediate,
            @Nullable Element element,
            Node[] operands,
            @Nullable Position position) {
        this.id = id;
        this.op = op;
        this.type = type;
        this.immediate = immediate;
        this.element = element;
        this.operands = operands;
        this.position = position;
    }

    /** A number below {@link Function#nodeCount}, for tables. */
    public int id() {
        return id;
    }

    public Op op() {
        return op;
    }

    public Type type() {
        return type;
    }

    public long immediate() {
        return immediate;
    }

    /** What a memory access moves. */
    public Element element() {
        return Objects.requireNonNull(element);
    }

    /** Where a memory access goes. */
    public Region region() {
        return REGIONS[(int) immediate % REGIONS.length];
    }

    /** What an {@link Op#ATOMIC} does. */
    public Atomic atomic() {
        return ATOMICS[(int) immediate / REGIONS.length];
    }

    /** The immediate of a memory access. */
    @SuppressWarnings("EnumOrdinal") // The text form has the names.
    static long immediateOf(Region region, @Nullable Atomic atomic) {
        return region.ordinal() + (atomic == null ? 0L : (long) atomic.ordinal() * REGIONS.length);
    }

    @Nullable
    Element elementOrNull() {
        return element;
    }

    public @Nullable Position position() {
        return position;
    }

    /** The defining block, or null for a value that is available everywhere. */
    public @Nullable Block block() {
        return block;
    }

    void setBlock(Block block) {
        this.block = block;
    }

    public int arity() {
        return operands.length;
    }

    public Node operand(int k) {
        Node operand = operands[k];
        if (operand.replacement != null) {
            operand = operand.current();
            operands[k] = operand;
        }
        return operand;
    }

    public void setOperand(int k, Node value) {
        operands[k] = value;
    }

    /** A copy of the operands. */
    public Node[] operands() {
        Node[] copy = new Node[operands.length];
        for (int k = 0; k < copy.length; k++) copy[k] = operand(k);
        return copy;
    }

    /** Makes every use of this node a use of {@code better}. The caller takes this node out of its block. */
    public void replaceWith(Node better) {
        Node target = better.current();
        if (target != this) replacement = target;
    }

    /** This node, or what replaced it. */
    public Node current() {
        Node last = this;
        while (last.replacement != null) last = last.replacement;
        if (replacement != null) replacement = last;
        return last;
    }

    public boolean isConstant() {
        return op == Op.CONST;
    }

    public boolean isConstant(long bits) {
        return op == Op.CONST && immediate == bits;
    }

    /** The constant that this integer adds to another, or 0. */
    public long offset() {
        return op == Op.ADD && operand(1).isConstant() ? operand(1).immediate : 0;
    }

    /** What {@link #offset} is added to. */
    public Node withoutOffset() {
        return offset() == 0 ? this : operand(0);
    }

    /** How many low bits of an integer are zero whatever the operands are, as far as a few steps show. */
    public int lowZeros() {
        return lowZeros(6);
    }

    private int lowZeros(int depth) {
        if (isConstant()) return Long.numberOfTrailingZeros(immediate);
        if (depth == 0 || arity() == 0 || !operand(0).type.isInteger()) return 0;
        int first = operand(0).lowZeros(depth - 1);
        return switch (op) {
            case CONVERT -> first;
            case SHL -> operand(1).isConstant() ? first + (int) operand(1).immediate : first;
            case MUL -> first + operand(1).lowZeros(depth - 1);
            case AND -> Math.max(first, operand(1).lowZeros(depth - 1));
            case ADD, SUB, OR, XOR, MIN, MAX -> Math.min(first, operand(1).lowZeros(depth - 1));
            default -> 0;
        };
    }

    /** Whether both nodes apply the same operation to the same operands. */
    public boolean sameOperation(Node other) {
        if (op != other.op || type != other.type || immediate != other.immediate) return false;
        if (element != other.element || arity() != other.arity()) return false;
        for (int k = 0; k < operands.length; k++) {
            if (operand(k) != other.operand(k)) return false;
        }
        return true;
    }

    /** The same in every process, so that no pass's result depends on chance. */
    @Override
    @SuppressWarnings("EqualsHashCode") // A node equals only itself.
    public int hashCode() {
        return id;
    }

    @Override
    public String toString() {
        return Printer.operand(this, id);
    }
}
