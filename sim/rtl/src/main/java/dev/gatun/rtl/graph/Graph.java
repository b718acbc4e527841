package dev.gatun.rtl.graph;

import dev.gatun.rtl.DesignException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes nodes, folding constants and narrowing widths as it goes. A multiplexer stays one even if it has a single bit, since it may
 * become a branch.
 */
public final class Graph {
    private static final int MAX_NODES = 40_000_000;

    private final List<Node> nodes = new ArrayList<>();

    /** Open addressing, never more than half full. */
    private @Nullable Node[] known = new Node[1024];

    public final Node zero = constant(0);
    public final Node one = constant(1);

    public static long mask(int width) {
        return width >= Long.SIZE ? -1 : (1L << width) - 1;
    }

    static int widthOf(long bits) {
        return Long.SIZE - Long.numberOfLeadingZeros(bits | 1);
    }

    /** Every operand comes before its users. */
    public List<Node> nodes() {
        return nodes;
    }

    public Node constant(long bits) {
        return make(Op.CONST, widthOf(bits), bits, Node.NONE, Node.NO_FIELDS, null);
    }

    public Node state(Slot slot) {
        return make(Op.STATE, slot.width(), 0, Node.NONE, Node.NO_FIELDS, slot);
    }

    public Node read(Slot array, Node index) {
        return make(Op.READ, array.width(), 0, new Node[] {index}, Node.NO_FIELDS, array);
    }

    /** The table has an element for every value of the index. */
    public Node lookUp(long[] table, Node index) {
        if (index.isConstant()) return constant(table[(int) index.value]);
        long all = 0;
        for (long element : table) all |= element;
        return all == 0 ? zero : make(Op.TABLE, widthOf(all), 0, new Node[] {index}, Node.NO_FIELDS, table);
    }

    public Node slice(Node x, int from, int width) {
        return from == 0 && width >= x.width
                ? x
                : new Bits(this).put(x, from, width, 0).node();
    }

    /** Extends the low {@code from} bits with the highest of them. */
    public Node extend(Node x, int from, int width) {
        if (x.width < from || from >= width) return x;
        if (x.isConstant()) return constant(x.value << -from >> -from & mask(width));
        return make(Op.EXTEND, width, from, new Node[] {x}, Node.NO_FIELDS, null);
    }

    public Node and(Node x, Node y) {
        if (isAfter(x, y)) return and(y, x);
        if (x.isConstant()) return constant(x.value & y.value);
        if (x == y || (y.isConstant() && (~y.value & mask(x.width)) == 0)) return x;
        if (y.isConstant() && (y.value & mask(x.width)) == 0) return zero;
        return make(Op.AND, Math.min(x.width, y.width), x, y);
    }

    public Node or(Node x, Node y) {
        if (isAfter(x, y)) return or(y, x);
        if (x.isConstant()) return constant(x.value | y.value);
        if (x == y || y.isConstant(0)) return x;
        if (y.isConstant() && (~y.value & mask(x.width)) == 0) return y;
        return make(Op.OR, Math.max(x.width, y.width), x, y);
    }

    public Node xor(Node x, Node y) {
        if (isAfter(x, y)) return xor(y, x);
        if (x.isConstant()) return constant(x.value ^ y.value);
        if (x == y) return zero;
        if (y.isConstant(0)) return x;
        if (y.isConstant() && x.op == Op.XOR && x.operands[1].isConstant())
            return xor(x.operands[0], xor(x.operands[1], y));
        return make(Op.XOR, Math.max(x.width, y.width), x, y);
    }

    public Node not(Node x, int width) {
        return xor(x, constant(mask(width)));
    }

    public Node not(Node condition) {
        return xor(condition, one);
    }

    public Node add(Node x, Node y, int width) {
        if (isAfter(x, y)) return add(y, x, width);
        if (x.isConstant()) return constant((x.value + y.value) & mask(width));
        if (y.isConstant(0)) return slice(x, 0, width);
        return make(Op.ADD, Math.min(width, Math.max(x.width, y.width) + 1), x, y);
    }

    public Node sub(Node x, Node y, int width) {
        if (x.isConstant() && y.isConstant()) return constant((x.value - y.value) & mask(width));
        return y.isConstant(0) ? slice(x, 0, width) : make(Op.SUB, width, x, y);
    }

    public Node mul(Node x, Node y, int width) {
        if (isAfter(x, y)) return mul(y, x, width);
        if (x.isConstant()) return constant(x.value * y.value & mask(width));
        if (y.isConstant(0)) return zero;
        if (y.isConstant() && Long.bitCount(y.value) == 1)
            return shiftLeft(x, constant(Long.numberOfTrailingZeros(y.value)), width);
        return make(Op.MUL, Math.min(width, x.width + y.width), x, y);
    }

    public Node mulHigh(Node x, Node y) {
        if (x.isConstant() && y.isConstant()) return constant(Math.unsignedMultiplyHigh(x.value, y.value));
        int width = x.width + y.width - Long.SIZE;
        return width <= 0 || x.isConstant(0) || y.isConstant(0) ? zero : make(Op.MUL_HIGH, width, x, y);
    }

    public Node div(Node x, Node y) {
        if (y.isConstant(0)) return zero;
        if (x.isConstant() && y.isConstant()) return constant(Long.divideUnsigned(x.value, y.value));
        if (y.isConstant() && Long.bitCount(y.value) == 1)
            return slice(x, Long.numberOfTrailingZeros(y.value), Long.SIZE);
        return make(Op.DIV, x.width, x, y);
    }

    public Node shiftLeft(Node x, Node count, int width) {
        if (count.isConstant())
            return new Bits(this)
                    .put(x, 0, width - (int) count.value, (int) count.value)
                    .node();
        return x.isConstant(0)
                ? zero
                : make(Op.SHIFT_LEFT, (int) Math.min(width, x.width + mask(count.width)), x, count);
    }

    public Node shiftRight(Node x, Node count) {
        if (count.isConstant()) return slice(x, (int) count.value, Long.SIZE);
        return x.isConstant(0) ? zero : make(Op.SHIFT_RIGHT, x.width, x, count);
    }

    public Node eq(Node x, Node y) {
        if (isAfter(x, y)) return eq(y, x);
        if (x == y) return one;
        if (y.isConstant()) {
            if (x.isConstant() || y.width > x.width) return zero;
            if (x.width == 1) return y.isConstant(1) ? x : not(x);
            if (x.op == Op.BITS) return bitsEqual(x, y.value);
        }
        return make(Op.EQ, 1, x, y);
    }

    public Node isSet(Node x) {
        return not(eq(x, zero));
    }

    public Node less(Node x, Node y) {
        if (x == y || y.isConstant(0)) return zero;
        if (y.isConstant() && (x.isConstant() || y.width > x.width))
            return Long.compareUnsigned(x.isConstant() ? x.value : 0, y.value) < 0 ? one : zero;
        return make(Op.LESS, 1, x, y);
    }

    public Node parity(Node x) {
        if (x.isConstant()) return constant(Long.bitCount(x.value) & 1);
        return x.width == 1 ? x : make(Op.PARITY, 1, x);
    }

    public Node mux(Node condition, Node ifOne, Node ifZero) {
        if (condition.isConstant()) return condition.value != 0 ? ifOne : ifZero;
        if (condition.isNegation()) return mux(condition.operands[0], ifZero, ifOne);
        Node first = ifOne.op == Op.MUX && ifOne.operands[0] == condition ? ifOne.operands[1] : ifOne;
        Node second = ifZero.op == Op.MUX && ifZero.operands[0] == condition ? ifZero.operands[2] : ifZero;
        if (first == second) return first;
        return make(Op.MUX, Math.max(first.width, second.width), condition, first, second);
    }

    /** Chooses by conditions of which at most one holds. */
    public Node oneOf(List<Node> conditions, List<Node> values, Node otherwise) {
        List<Node> operands = new ArrayList<>();
        Node any = zero;
        int width = otherwise.width;
        for (int k = 0; k < conditions.size(); k++) {
            if (conditions.get(k).isConstant(1)) return values.get(k);
            if (conditions.get(k).isConstant(0) || values.get(k) == otherwise) continue;
            operands.addAll(List.of(conditions.get(k), values.get(k)));
            any = or(any, conditions.get(k));
            width = Math.max(width, values.get(k).width);
        }
        if (operands.size() <= 2)
            return operands.isEmpty() ? otherwise : mux(operands.get(0), operands.get(1), otherwise);
        operands.addAll(List.of(not(any), otherwise));
        return make(Op.CASE, width, operands.toArray(Node.NONE));
    }

    /** Compares each field where it lies, which spares moving it. */
    private Node bitsEqual(Node x, long wanted) {
        long covered = 0;
        Node differs = zero;
        Node holds = one;
        for (int k = 0; k < x.arity(); k++) {
            Field field = x.fields[k];
            Node source = x.operands[k];
            long part = wanted >>> field.to() & mask(field.width());
            covered |= mask(field.width()) << field.to();
            if (source.width == 1 && part == 1) {
                holds = and(holds, source);
            } else {
                Node kept = and(source, constant(mask(field.width()) << field.from()));
                if (part == 0) differs = or(differs, kept);
                else holds = and(holds, eq(kept, constant(part << field.from())));
            }
        }
        return (wanted & ~covered) != x.value ? zero : and(holds, eq(differs, zero));
    }

    /** Orders the operands of commutative operations, with constants last. */
    private static boolean isAfter(Node x, Node y) {
        return x.isConstant() != y.isConstant() ? x.isConstant() : x.id > y.id;
    }

    private Node make(Op op, int width, Node... operands) {
        return make(op, width, 0, operands, Node.NO_FIELDS, null);
    }

    Node make(Op op, int width, long value, Node[] operands, Field[] fields, @Nullable Object source) {
        Node made = new Node(nodes.size(), op, width, value, operands, fields, source);
        int place = placeOf(made);
        Node older = known[place];
        if (older != null) return older;
        if (nodes.size() == MAX_NODES)
            throw new DesignException("The design needs more than " + MAX_NODES + " operations, which is the limit");
        known[place] = made;
        nodes.add(made);
        if (2 * nodes.size() > known.length) {
            known = new Node[4 * known.length];
            for (Node node : nodes) known[placeOf(node)] = node;
        }
        return made;
    }

    private int placeOf(Node node) {
        for (int place = node.operationHash(); ; place++) {
            Node there = known[place & (known.length - 1)];
            if (there == null || there.sameOperation(node)) return place & (known.length - 1);
        }
    }
}
