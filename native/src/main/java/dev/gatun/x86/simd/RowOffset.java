package dev.gatun.x86.simd;

import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A consecutive index as the first coordinate, plus terms that a row's vectors share, plus a small constant. The terms go into the base address
 * before the row, and the constant into the instruction, so the access takes no arithmetic.
 *
 * <p>The address adds the three in 64 bits, where Java wraps. They agree for an index in bounds if the constant is not negative and the
 * coordinate is below {@link #LIMIT}: the sum is then from -2^31 to below 2^32. So the constant is biased, and the terms make up for it.
 */
final class RowOffset {
    private static final int BIAS = 16;
    private static final int MOST_CONSTANT = 1 << 12;

    /** The coordinates of a loop that uses this stay below it. */
    static final long LIMIT = Integer.MAX_VALUE - 2L * MOST_CONSTANT;

    private final Lanes lanes;
    private final Loops loops;
    private final List<Node> terms = new ArrayList<>();
    private long constant;

    private RowOffset(Lanes lanes, Loops loops) {
        this.lanes = lanes;
        this.loops = loops;
    }

    /** Returns null if the index has another form. */
    static @Nullable RowOffset of(Node index, Lanes lanes, Loops loops) {
        RowOffset offset = new RowOffset(lanes, loops);
        Node rest = index;
        while (rest.op() == Op.ADD) {
            int side = lanes.isUniform(rest.operand(1)) ? 1 : 0;
            if (!offset.add(rest.operand(side))) return null;
            rest = rest.operand(1 - side);
        }
        return rest.op() == Op.INDEX && offset.constant >= -BIAS && offset.constant < MOST_CONSTANT ? offset : null;
    }

    Node base(Node access) {
        Builder b = lanes.builder();
        if (terms.isEmpty()) return lanes.of(access.operand(0));
        Node sum = b.constant(access.operand(1).type(), -BIAS);
        for (Node term : terms) sum = b.op(Op.ADD, lanes.of(term), sum);
        return b.op(
                Op.ADD,
                lanes.of(access.operand(0)),
                b.op(Op.MUL, b.convert(Type.I64, sum), access.element().bytes()));
    }

    /** Lane 0's index from {@link #base}. */
    Node start(Node x) {
        return lanes.builder().op(Op.ADD, x, terms.isEmpty() ? constant : constant + BIAS);
    }

    private boolean add(Node term) {
        if (term.isConstant()) constant += term.immediate();
        else terms.add(term);
        return loops.of(term.block()) == null && (!term.isConstant() || term.immediate() == (int) term.immediate());
    }
}
