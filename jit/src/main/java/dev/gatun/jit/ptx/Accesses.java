package dev.gatun.jit.ptx;

import dev.gatun.jit.ir.Atomic;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import dev.gatun.jit.ir.Type;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Writes loads, stores and atomics. */
final class Accesses {
    private static final int MOST_DISPLACEMENT = 1 << 16;

    private final Text text;

    Accesses(Text text) {
        this.text = text;
    }

    /** Makes some {@link Neighbours} in one instruction, whose address comes from the one at whose place it stands. */
    void move(Node leader, List<Node> run) {
        if (run.isEmpty()) return;
        boolean loads = leader.op() == Op.LOAD;
        StringJoiner values = run.size() > 1 ? new StringJoiner(", ", "{", "}") : new StringJoiner("");
        for (Node access : run) values.add(text.of(loads ? access : access.operand(2)));
        String address = address(leader, -run.indexOf(leader));
        String kind = space(leader) + (run.size() > 1 ? ".v" + run.size() : "") + "." + name(leader.element()) + " ";
        text.add(loads ? "ld" + kind + values + ", " + address : "st" + kind + address + ", " + values);
    }

    /** Writes {@link Op#COPY}, {@link Op#COMMIT} or {@link Op#AWAIT}. */
    void copy(Node node) {
        text.require(80);
        if (node.op() != Op.COPY) {
            text.add(node.op() == Op.COMMIT ? "cp.async.commit_group" : "cp.async.wait_group " + node.immediate());
            return;
        }
        String target =
                text.compute(Type.I32, "add.s32", text.shared(node.operand(1)) + ", " + text.of(node.operand(2)));
        String bytes = node.operand(3).isConstant(16) ? "" : ", " + text.of(node.operand(3));
        text.add("cp.async.cg.shared.global [" + target + "], [" + text.of(node.operand(0)) + "], 16" + bytes);
    }

    void atomic(Node node) {
        String address = address(node, 0);
        Type type = node.element().type();
        String bits = ".b" + type.bits() + " ";
        String atom = "atom" + space(node);
        String scoped = (node.region() == Region.SHARED ? ".cta" : ".gpu") + space(node) + bits;
        if (node.atomic() == Atomic.ACQUIRE || node.atomic() == Atomic.RELEASE) text.require(70);
        if (node.atomic() == Atomic.ADD && type == Type.F64) text.require(60);
        if (type.isFloating() && (node.atomic() == Atomic.MIN || node.atomic() == Atomic.MAX)) {
            extreme(node, address);
            return;
        }
        StringJoiner operands = new StringJoiner(", ");
        if (node.atomic() != Atomic.RELEASE) operands.add(text.of(node));
        operands.add(address);
        for (int k = 2; k < node.arity(); k++) operands.add(text.of(node.operand(k)));
        String instruction = switch (node.atomic()) {
            case ADD -> atom + (type.isFloating() ? ".add.f" : ".add.u") + type.bits() + " ";
            case MIN, MAX -> atom + "." + node.atomic().op() + "." + Text.name(type) + " ";
            case AND, OR, XOR -> atom + "." + node.atomic().op() + bits;
            case EXCHANGE -> atom + ".exch" + bits;
            case COMPARE_EXCHANGE -> atom + ".cas" + bits;
            case ACQUIRE -> "ld.acquire" + scoped;
            case RELEASE -> "st.release" + scoped;
        };
        text.add(instruction + operands);
    }

    /** PTX has no floating minimum or maximum on memory. An update that changes nothing writes nothing. */
    private void extreme(Node node, String address) {
        Type type = node.type();
        String bits = ".b" + type.bits();
        String old = text.of(node);
        String again = text.newLabel("again");
        String done = text.newLabel("done");
        String seen = text.compute(type, "ld.volatile" + space(node) + bits, address);
        text.mark(again);
        text.add("mov" + bits + " " + old + ", " + seen);
        String next = text.fresh(type);
        Op op = Objects.requireNonNull(node.atomic().op());
        Templates.write(
                text, Templates.floating(op, type, false), type, type, List.of(next, old, text.of(node.operand(2))));
        text.add("@" + text.compute(Type.BOOL, "setp.eq" + bits, next + ", " + old) + " bra " + done);
        text.add("atom" + space(node) + ".cas" + bits + " " + seen + ", " + address + ", " + old + ", " + next);
        text.add("@" + text.compute(Type.BOOL, "setp.ne" + bits, seen + ", " + old) + " bra " + again);
        text.mark(done);
    }

    /** The operand for the element at some distance from the one that the access names. */
    private String address(Node access, int distance) {
        String base = text.of(access.operand(0));
        Node index = access.operand(1);
        int bytes = access.element().bytes();
        String address;
        if (access.region() == Region.GLOBAL) {
            // ptxas makes one instruction of this pair, but three of a mad.wide.
            String multiply = index.type().isWide() ? "mul.lo.s64" : "mul.wide.s32";
            // An index that a small positive constant has wrapped around would be negative, so the constant may go into
            // the address.
            if (index.offset() > 0 && index.offset() < MOST_DISPLACEMENT) {
                distance += (int) index.offset();
                index = index.withoutOffset();
            }
            String offset = text.compute(Type.I64, multiply, text.of(index) + ", " + bytes);
            address = text.compute(Type.I64, "add.s64", base + ", " + offset);
        } else {
            String start = access.region() == Region.SHARED
                    ? text.shared(access.operand(0))
                    : text.within("own", access.operand(0));
            address = text.compute(Type.I32, "mad.lo.s32", text.of(index) + ", " + bytes + ", " + start);
        }
        return "[" + address + (distance == 0 ? "" : "+" + distance * bytes) + "]";
    }

    private static String space(Node access) {
        return switch (access.region()) {
            case GLOBAL -> ".global";
            case SHARED -> ".shared";
            case PRIVATE -> ".local";
        };
    }

    private static String name(Element element) {
        boolean unsigned = element == Element.BOOLEAN || element == Element.CHAR;
        return (element.type().isFloating() ? "f" : unsigned ? "u" : "s") + 8 * element.bytes();
    }
}
