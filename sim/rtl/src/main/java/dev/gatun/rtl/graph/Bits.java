package dev.gatun.rtl.graph;

import java.util.ArrayList;
import java.util.List;

/** Puts a node together from bits of others, which are given from the lowest up. */
final class Bits {
    private final Graph graph;
    private final List<Node> sources = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();
    private long constant;

    Bits(Graph graph) {
        this.graph = graph;
    }

    Bits put(Node x, int from, int count, int to) {
        int width = Math.min(count, x.width - from);
        if (width <= 0) return this;
        if (x.op == Op.CONST || x.op == Op.BITS) {
            constant |= (x.value >>> from & Graph.mask(width)) << to;
            for (int k = 0; k < x.arity(); k++) {
                Field field = x.fields[k];
                int low = Math.max(from, field.to());
                int high = Math.min(from + width, field.to() + field.width());
                if (low < high) put(x.operands[k], field.from() + low - field.to(), high - low, to + low - from);
            }
        } else if (x.op == Op.EXTEND && from + width <= x.value) {
            put(x.operands[0], from, width, to);
        } else if (!fields.isEmpty() && sources.getLast() == x && continues(fields.getLast(), from, to)) {
            Field last = fields.removeLast();
            fields.add(new Field(last.from(), last.width() + width, last.to()));
        } else {
            sources.add(x);
            fields.add(new Field(from, width, to));
        }
        return this;
    }

    private static boolean continues(Field field, int from, int to) {
        return field.from() + field.width() == from && field.to() + field.width() == to;
    }

    Node node() {
        if (fields.isEmpty()) return graph.constant(constant);
        Field last = fields.getLast();
        if (constant == 0 && last.to() == 0 && last.from() == 0 && last.width() == sources.getLast().width)
            return sources.getLast();
        int width = Math.max(Graph.widthOf(constant), last.to() + last.width());
        return graph.make(Op.BITS, width, constant, sources.toArray(Node.NONE), fields.toArray(Node.NO_FIELDS), null);
    }
}
