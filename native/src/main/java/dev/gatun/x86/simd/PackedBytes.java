package dev.gatun.x86.simd;

import dev.gatun.jit.flow.Bounds;
import dev.gatun.jit.flow.Divergence;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Runs straight code on runs of bytes with four items to a lane. The even and the odd bytes each make a vector of shorts, so an instruction does
 * twice as many items as on ints, and nothing moves between lanes.
 *
 * <p>A short holds the low 16 bits of its value. That is enough for sums, products and bitwise operations. Those that need all of a value are
 * taken only if its {@link Bounds} fit.
 */
final class PackedBytes {
    static final int ITEMS_PER_LANE = Integer.BYTES;

    private static final int LOW_BYTES = 0x00ff00ff;

    private final Loops loops;
    private final Lanes lanes;
    private final Builder b;

    /** For the even items and for the odd ones. */
    private final List<Map<Node, Node>> halves = List.of(new HashMap<>(), new HashMap<>());

    PackedBytes(Loops loops, Lanes lanes) {
        this.loops = loops;
        this.lanes = lanes;
        b = lanes.builder();
    }

    boolean suits() {
        if (loops.flow().order().size() != 1 || !loops.flow().function().has(Op.STORE)) return false;
        for (Node node : loops.flow().order().getFirst().nodes()) {
            if (!(node.op().isPure() && lanes.isScalar(node)) && !isPacked(node)) return false;
        }
        return true;
    }

    void run() {
        for (Node node : loops.flow().order().getFirst().nodes()) {
            b.at(node.position());
            if (node.op().accessesMemory()) access(node);
            else if (lanes.isScalar(node)) lanes.compute(node);
            else for (Map<Node, Node> half : halves) half.put(node, compute(node, half));
        }
    }

    private boolean isPacked(Node node) {
        boolean accesses = node.op() == Op.LOAD || node.op() == Op.STORE;
        for (int k = accesses ? 2 : 0; k < node.arity(); k++) {
            if (node.operand(k).type() != Type.I32 || lanes.spread(node.operand(k)) == Divergence.Spread.CONSECUTIVE)
                return false;
        }
        return switch (node.op()) {
            case LOAD, STORE ->
                node.element().bytes() == 1
                        && lanes.isUniform(node.operand(0))
                        && lanes.spread(node.operand(1)) == Divergence.Spread.CONSECUTIVE
                        && RowOffset.of(node.operand(1), lanes, loops) != null;
            case ADD, SUB, MUL, AND, OR, XOR -> true;
            case SHL -> node.operand(1).isConstant();
            case SHR, USHR ->
                node.operand(1).isConstant()
                        && (isHighProduct(node)
                                || isUnsigned(node.operand(0))
                                || (node.op() == Op.SHR && isSigned(node.operand(0))));
            case MIN, MAX -> isSigned(node.operand(0)) && isSigned(node.operand(1));
            case ABS -> isSigned(node.operand(0));
            default -> false;
        };
    }

    private static boolean isUnsigned(Node value) {
        return Bounds.of(value).isWithin(Character.MAX_VALUE);
    }

    private static boolean isSigned(Node value) {
        return Bounds.of(value).low() >= Short.MIN_VALUE && Bounds.of(value).high() <= Short.MAX_VALUE;
    }

    /** As a division by a constant is. */
    private boolean isHighProduct(Node shift) {
        Node product = shift.operand(0);
        return shift.op() == Op.USHR
                && shift.operand(1).immediate() >= Short.SIZE
                && product.op() == Op.MUL
                && isUnsigned(product.operand(0))
                && isUnsigned(product.operand(1));
    }

    private void access(Node access) {
        RowOffset offset = Objects.requireNonNull(RowOffset.of(access.operand(1), lanes, loops));
        Node address = b.op(Op.ADD, offset.base(access), offset.start(lanes.x()));
        Node all = b.constant(Type.VBOOL, 1);
        if (access.op() == Op.STORE) {
            Node even = b.op(Op.AND, of(access.operand(2), halves.getFirst()), LOW_BYTES);
            Node odd = b.op(Op.AND, b.op(Op.SHL, of(access.operand(2), halves.getLast()), Byte.SIZE), ~LOW_BYTES);
            b.access(Op.STORE_RUN, Type.VOID, Element.INT, address, b.i64(0), b.op(Op.OR, even, odd), all);
            return;
        }
        Node words = b.access(Op.LOAD_RUN, Type.VI32, Element.INT, address, b.i64(0), all);
        for (int k = 0; k < 2; k++) {
            Node bytes = b.op(Op.AND, b.op(Op.USHR, words, (long) k * Byte.SIZE), LOW_BYTES);
            halves.get(k)
                    .put(
                            access,
                            access.element() == Element.BYTE
                                    ? b.op(Op.SUB_SHORTS, b.op(Op.XOR, bytes, both(0x80)), both(0x80))
                                    : bytes);
        }
    }

    private Node compute(Node node, Map<Node, Node> half) {
        Node x = of(node.operand(0), half);
        if (node.op() == Op.ABS) return b.op(Op.MAX_SHORTS, x, b.op(Op.SUB_SHORTS, both(0), x));
        if (node.op().form() != Op.Form.SHIFT) {
            boolean bitwise = node.op() == Op.AND || node.op() == Op.OR || node.op() == Op.XOR;
            return b.op(bitwise ? node.op() : Op.valueOf(node.op().name() + "_SHORTS"), x, of(node.operand(1), half));
        }
        int count = (int) node.operand(1).immediate();
        Node shifted = node.operand(0);
        if (node.op() == Op.SHL) return b.op(Op.AND, b.op(Op.SHL, x, count), both(0xffff << count));
        if (isHighProduct(node))
            return down(
                    b.op(Op.MUL_HIGH_SHORTS, of(shifted.operand(0), half), of(shifted.operand(1), half)),
                    count - Short.SIZE);
        if (isUnsigned(shifted)) return down(x, count);
        // A bias makes it unsigned.
        int signed = Math.min(count, Short.SIZE - 1);
        return b.op(Op.SUB_SHORTS, down(b.op(Op.XOR, x, both(0x8000)), signed), both(0x8000 >> signed));
    }

    private Node down(Node shorts, int count) {
        return b.op(Op.AND, b.op(Op.USHR, shorts, count), both(0xffff >> count));
    }

    private Node of(Node value, Map<Node, Node> half) {
        if (!lanes.isUniform(value)) return Objects.requireNonNull(half.get(value));
        return lanes.splat(b.op(Op.MUL, b.op(Op.AND, lanes.of(value), 0xffff), 0x10001));
    }

    private Node both(int bits) {
        return b.constant(Type.VI32, (bits & 0xffffL) * 0x10001);
    }
}
