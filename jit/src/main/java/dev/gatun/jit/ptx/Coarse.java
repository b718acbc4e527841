package dev.gatun.jit.ptx;

import dev.gatun.jit.flow.Divergence;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.flow.Verifier;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.opt.Interleave;
import dev.gatun.jit.opt.LoopForm;
import dev.gatun.jit.opt.Optimiser;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A second form of a kernel over a range, in which a thread has several neighbouring items. It moves up to 16 bytes at once, and shares what
 * the items have in common. The host takes it for a launch that is large enough, and in which some slots are multiples of the number of items.
 *
 * @param items of each thread, a power of two
 * @param multiples the slots that must be multiples of that. The range's width is one
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Coarse(Function function, int items, int[] multiples) {
    private static final int WIDEST_BYTES = 16;

    /** For items that loop, or that have no consecutive accesses to widen. */
    private static final int USUAL_ITEMS = 4;

    private static final int MOST_NODES = 160;

    /** An item that is longer has enough work of its own, unless it is mostly loads and their indexes, as a stencil is. */
    private static final int SHORT_ITEM = 64;

    private static final int DEPTH = 6;

    /** Returns null if the function would not gain. It is not changed. */
    public static @Nullable Coarse of(Function given) {
        if (given.space() == Space.GRID || given.size() > MOST_NODES) return null;
        Loops loops = LoopForm.close(Copier.copy(given));
        Divergence divergence = new Divergence(loops);
        if (!Interleave.isPossible(loops, divergence) || !gains(loops, divergence)) return null;

        Set<Node> aligned = new HashSet<>();
        Set<Integer> multiples = new TreeSet<>(Set.of(0));
        int widest = 0;
        int narrowest = Integer.BYTES;
        for (Block block : divergence.order()) {
            for (Node node : block.nodes()) {
                Set<Integer> needed = new HashSet<>();
                if (!node.op().accessesMemory()
                        || node.operand(0).op() != Op.ADDRESS
                        || !isAlignedRun(node.operand(1), divergence, needed)) continue;
                aligned.add(node);
                multiples.addAll(needed);
                widest = Math.max(widest, node.element().bytes());
                narrowest = Math.min(narrowest, node.element().bytes());
            }
        }
        if (widest == 0) return null;
        int items = Math.clamp(
                WIDEST_BYTES / widest,
                Integer.BYTES / narrowest,
                loops.all().isEmpty() && given.size() <= SHORT_ITEM / 2 ? WIDEST_BYTES : USUAL_ITEMS);
        int[] slots = new int[multiples.size()];
        int at = 0;
        for (int slot : multiples) slots[at++] = slot;
        return new Coarse(write(given, divergence, items, aligned), items, slots);
    }

    /** A loop gains from the loads that its items share. One in which each has its own was measured to lose. */
    private static boolean gains(Loops loops, Divergence divergence) {
        int loads = 0;
        for (Block block : divergence.order()) {
            for (Node node : block.nodes()) {
                if (node.op() != Op.LOAD) continue;
                if (loops.of(block) != null && divergence.of(node) != Divergence.Spread.UNIFORM) return false;
                loads++;
            }
        }
        int size = loops.flow().function().size();
        return size <= SHORT_ITEM || !loops.all().isEmpty() || size <= 6 * loads;
    }

    private static Function write(Function given, Divergence divergence, int items, Set<Node> aligned) {
        Builder b = new Builder(given.emptyCopy());
        Type type = given.space().indexType();
        Node thread = b.function().leaf(Op.INDEX, type, 0);
        Node threads = b.op(Op.USHR, b.function().leaf(Op.SLOT, Type.I64, 0), Integer.numberOfTrailingZeros(items));
        b.fork(b.op(Op.LT, thread, b.convert(type, threads)));
        Interleave.write(
                divergence,
                b,
                b.op(Op.MUL, thread, items),
                items,
                1,
                (_, access, operands) -> aligned.contains(access) ? wide(b, access, operands) : null);
        Optimiser.clean(b.function());
        assert Verifier.verify(b.function());
        return b.function();
    }

    /** Writes accesses that {@link Neighbours} merges. Bytes and shorts move as the ints that they fill. */
    private static Node[] wide(Builder b, Node access, Node[][] operands) {
        int bits = Byte.SIZE * access.element().bytes();
        int packed = Math.max(1, Integer.SIZE / bits);
        Element element = packed > 1 ? Element.INT : access.element();
        Node start = b.op(
                Op.AND,
                b.op(Op.USHR, operands[0][1], Integer.numberOfTrailingZeros(packed)),
                -(operands.length / packed));
        Node[] values = new Node[operands.length];
        for (int first = 0; first < values.length; first += packed) {
            Node index = b.op(Op.ADD, start, first / packed);
            Node word = access.op() == Op.LOAD
                    ? b.load(element, operands[0][0], index)
                    : packed > 1 ? b.i32(0) : operands[first][2];
            for (int k = 0; k < packed; k++) {
                if (packed > 1 && access.op() == Op.STORE)
                    word = b.op(
                            Op.OR,
                            word,
                            b.op(Op.SHL, b.op(Op.AND, operands[first + k][2], (1L << bits) - 1), (long) k * bits));
                values[first + k] =
                        packed > 1 && access.op() == Op.LOAD ? unpacked(b, word, k * bits, access.element()) : word;
            }
            if (access.op() == Op.STORE) b.store(element, operands[0][0], index, word);
        }
        return values;
    }

    private static Node unpacked(Builder b, Node word, int from, Element element) {
        int bits = Byte.SIZE * element.bytes();
        if (element.extend(-1) > 0) return b.op(Op.AND, b.op(Op.USHR, word, from), (1L << bits) - 1);
        return b.op(Op.SHR, b.op(Op.SHL, word, Integer.SIZE - bits - from), Integer.SIZE - bits);
    }

    /** Whether an index is the first coordinate plus a multiple of the items, given that the slots which this adds are. */
    private static boolean isAlignedRun(Node index, Divergence divergence, Set<Integer> needed) {
        return divergence.of(index) == Divergence.Spread.CONSECUTIVE && isMultiple(index, needed, DEPTH);
    }

    private static boolean isMultiple(Node value, Set<Integer> needed, int depth) {
        if (value.op() == Op.INDEX) return value.immediate() == 0;
        if (1L << Math.min(value.lowZeros(), Integer.SIZE) >= WIDEST_BYTES) return true;
        if (value.op() == Op.SLOT) needed.add((int) value.immediate());
        if (depth == 0 || value.arity() == 0) return value.op() == Op.SLOT;
        return switch (value.op()) {
            case CONVERT -> value.operand(0).type().isInteger() && isMultiple(value.operand(0), needed, depth - 1);
            case ADD, SUB ->
                isMultiple(value.operand(0), needed, depth - 1) && isMultiple(value.operand(1), needed, depth - 1);
            // A row starts at a multiple of its length.
            case MUL -> isMultiple(value.operand(value.operand(1).op() == Op.SLOT ? 1 : 0), needed, depth - 1);
            default -> false;
        };
    }
}
