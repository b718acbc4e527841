package dev.gatun.jit.range;

import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import org.jspecify.annotations.Nullable;

/**
 * A loop parameter that changes by an invariant step, with a test against an invariant limit that every iteration
 * must pass.
 *
 * @param subtracts whether the step is subtracted
 * @param rises whether the limit is above the counter
 * @param strict whether the limit itself ends the loop
 */
public record Counter(Node start, Node step, boolean subtracts, Node limit, boolean rises, boolean strict) {
    /** Whether a simple loop has a counter. */
    public static boolean isCounted(Loops loops, Loop loop) {
        for (int k = 0; k < loop.header().parameters().size(); k++) {
            if (of(loops, loop, k) != null) return true;
        }
        return false;
    }

    /** The counter that parameter {@code k} of a simple loop's header is, or null. */
    public static @Nullable Counter of(Loops loops, Loop loop, int k) {
        Node parameter = loop.header().parameters().get(k);
        Node next = loops.backEdge(loop).argument(k);
        if (!parameter.type().isInteger() || (next.op() != Op.ADD && next.op() != Op.SUB)) return null;
        int own = next.op() == Op.ADD && next.operand(1) == parameter ? 1 : 0;
        Node step = next.operand(1 - own);
        if (next.operand(own) != parameter || loops.contains(loop, step.block())) return null;
        for (Edge exit : loops.regularExits(loop)) {
            Node test = exit.source().condition();
            if ((test.op() != Op.LT && test.op() != Op.LE)
                    || !test.operand(0).type().isInteger()) continue;
            boolean staysIfTrue = exit.source().exit(1) == exit;
            for (int side = 0; side < 2; side++) {
                Node tested = RangeAnalysis.beforeWidening(test.operand(side));
                Node limit = test.operand(1 - side);
                if ((tested != parameter && tested != next) || loops.contains(loop, limit.block())) continue;
                boolean rises = (side == 0) == staysIfTrue;
                boolean strict = (test.op() == Op.LT) == staysIfTrue;
                return new Counter(loops.entry(loop).argument(k), step, next.op() == Op.SUB, limit, rises, strict);
            }
        }
        return null;
    }
}
