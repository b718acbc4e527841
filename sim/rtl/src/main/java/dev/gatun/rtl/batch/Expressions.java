package dev.gatun.rtl.batch;

import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IAND;
import static org.objectweb.asm.Opcodes.IMUL;
import static org.objectweb.asm.Opcodes.IOR;
import static org.objectweb.asm.Opcodes.ISHL;
import static org.objectweb.asm.Opcodes.ISHR;
import static org.objectweb.asm.Opcodes.ISUB;
import static org.objectweb.asm.Opcodes.IUSHR;
import static org.objectweb.asm.Opcodes.IXOR;

import dev.gatun.rtl.graph.Field;
import dev.gatun.rtl.graph.Graph;
import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Op;
import dev.gatun.rtl.graph.Slot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes the code of nodes, all from the state as it is. A node with one user is computed on the stack, and any other once, into a field. The
 * code's parameter is the instance's {@link Cells}.
 */
final class Expressions {
    /** Bounds the depth of the recursion, and the length of a statement. */
    private static final int MOST_ON_STACK = 48;

    private final Code code;
    private final Plan plan;
    private final Map<Slot, Long> known;
    private final Map<Node, Integer> users = new HashMap<>();
    private final Map<Node, Integer> sizes = new HashMap<>();
    private final BitSet kept = new BitSet();

    /** @param known slots that have a constant value here */
    Expressions(Code code, Plan plan, Map<Slot, Long> known) {
        this.code = code;
        this.plan = plan;
        this.known = known;
    }

    static boolean isWide(int width) {
        return width > Integer.SIZE;
    }

    /** Computes the roots, each after what it needs, and keeps them. Their values then outlast changes of the state. */
    void keep(List<Node> roots) {
        List<Node> order = new ArrayList<>();
        for (Node root : roots) {
            visit(chosen(root), order);
            kept.set(chosen(root).id());
        }
        for (Node node : order) {
            int size = 1;
            for (int k = 0; k < node.arity(); k++) size += sizes.getOrDefault(chosen(node.operand(k)), 1);
            boolean shared = node.arity() > 0 && (users.getOrDefault(node, 0) > 1 || size > MOST_ON_STACK);
            if (node.isConstant() || !(shared || kept.get(node.id()))) {
                kept.clear(node.id());
                sizes.put(node, size);
                continue;
            }
            code.statement();
            code.self();
            compute(node);
            code.put("n" + node.id(), isWide(node.width()));
            kept.set(node.id());
        }
    }

    void push(Node given, boolean wide) {
        Node node = chosen(given);
        if (node.isConstant()) {
            code.constant(node.value(), wide);
            return;
        }
        if (kept.get(node.id())) code.get("n" + node.id(), isWide(node.width()));
        else compute(node);
        code.convert(isWide(node.width()), wide);
    }

    /** What is left of a node once the known conditions have chosen. */
    Node chosen(Node node) {
        Node rest = node;
        while (rest.op() == Op.MUX
                && rest.operand(0).op() == Op.STATE
                && known.containsKey(rest.operand(0).slot())) {
            rest = rest.operand(known.getOrDefault(rest.operand(0).slot(), 0L) != 0 ? 1 : 2);
        }
        return rest.op() == Op.STATE && known.containsKey(rest.slot())
                ? plan.model.graph.constant(known.getOrDefault(rest.slot(), 0L))
                : rest;
    }

    /** Pushes the number of the int where an element of an array or a table starts. */
    void pushPlace(int first, Node index, int words) {
        push(index, false);
        code.shift(words - 1, false);
        code.constant(first, false);
        code.op(IADD);
    }

    /** Depth first, which keeps few values alive at once. */
    private void visit(Node root, List<Node> order) {
        if (users.merge(root, 1, Integer::sum) > 1) return;
        Deque<Node> path = new ArrayDeque<>(List.of(root));
        Deque<Integer> next = new ArrayDeque<>(List.of(0));
        while (!path.isEmpty()) {
            int k = next.pop();
            if (k == path.getFirst().arity()) {
                order.add(path.pop());
                continue;
            }
            next.push(k + 1);
            Node operand = chosen(path.getFirst().operand(k));
            if (users.merge(operand, 1, Integer::sum) == 1) {
                path.push(operand);
                next.push(0);
            }
        }
    }

    /** Leaves it as a long if it is wide. */
    private void compute(Node node) {
        boolean wide = isWide(node.width());
        switch (node.op()) {
            case CONST -> code.constant(node.value(), wide);
            case STATE -> code.get(Routine.field(plan, node.slot()), wide);
            case READ -> {
                code.parameter();
                pushPlace(plan.wordOf(node.slot()), node.operand(0), Plan.wordsOf(node.width()));
                code.call(Cells.class, wide ? "getLong" : "get", "(I)?", wide);
            }
            case TABLE -> {
                code.parameter();
                pushPlace(plan.startOf(node), node.operand(0), 2);
                code.call(Cells.class, wide ? "lookUpLong" : "lookUp", "(I)?", wide);
            }
            case BITS -> bits(node, wide);
            case EXTEND -> {
                int spare = (wide ? Long.SIZE : Integer.SIZE) - (int) node.value();
                push(node.operand(0), wide);
                code.shift(spare, wide);
                code.constant(spare, false);
                code.op(ISHR, wide);
                code.cut(node.width(), wide);
            }
            case AND -> binary(node, IAND, false);
            case OR -> binary(node, IOR, false);
            case XOR -> binary(node, IXOR, false);
            case ADD -> binary(node, IADD, true);
            case SUB -> binary(node, ISUB, true);
            case MUL -> binary(node, IMUL, true);
            case MUL_HIGH -> called(node, "multiplyHigh", "(??)J", true);
            case DIV -> called(node, "divide", "(??)J", true);
            case SHIFT_LEFT, SHIFT_RIGHT -> {
                boolean far = wide || node.operand(1).width() > 5;
                push(node.operand(0), far);
                push(node.operand(1), false);
                code.op(node.op() == Op.SHIFT_LEFT ? ISHL : IUSHR, far);
                code.convert(far, wide);
                if (node.op() == Op.SHIFT_LEFT) code.cut(node.width(), wide);
            }
            case EQ -> called(node, "equal", "(??)I", false);
            case LESS -> called(node, "less", "(??)I", false);
            case PARITY -> called(node, "parity", "(?)I", false);
            case MUX, CASE -> choice(node, wide);
        }
    }

    private void binary(Node node, int opcode, boolean overflows) {
        boolean wide = isWide(node.width());
        push(node.operand(0), wide);
        push(node.operand(1), wide);
        code.op(opcode, wide);
        if (overflows) code.cut(node.width(), wide);
    }

    private void called(Node node, String method, String descriptor, boolean onLongs) {
        boolean wide = onLongs;
        for (int k = 0; k < node.arity(); k++) wide |= isWide(node.operand(k).width());
        for (int k = 0; k < node.arity(); k++) push(node.operand(k), wide);
        code.call(Operators.class, method, descriptor, wide);
        code.convert(onLongs, isWide(node.width()));
    }

    /** The last value of a case is that which remains. */
    private void choice(Node node, boolean wide) {
        int pairs = (node.arity() - 1) / 2;
        for (int k = 0; k < pairs; k++) {
            push(node.operand(2 * k), false);
            push(node.operand(2 * k + 1), wide);
        }
        push(node.operand(node.arity() - 1), wide);
        for (int k = 0; k < pairs; k++) code.call(Operators.class, "choose", "(I??)?", wide);
    }

    private void bits(Node node, boolean wide) {
        for (int k = 0; k < node.arity(); k++) {
            Field field = node.field(k);
            int width = node.operand(k).width();
            boolean from = isWide(field.from() + field.width());
            boolean to = isWide(field.to() + field.width());
            boolean far = from || to;
            push(node.operand(k), far);
            code.shift(field.to() - field.from(), far);
            boolean clean = (field.from() == 0 || field.to() == 0) && field.from() + field.width() >= width;
            if (!clean) {
                code.constant(Graph.mask(field.width()) << field.to(), far);
                code.op(IAND, far);
            }
            code.convert(far, wide);
            if (k > 0) code.op(IOR, wide);
        }
        if (node.value() == 0) return;
        code.constant(node.value(), wide);
        code.op(IOR, wide);
    }
}
