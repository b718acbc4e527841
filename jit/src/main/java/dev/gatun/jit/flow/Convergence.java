package dev.gatun.jit.flow;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Setting;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What is known of the items that take part in each subgroup operation, from the lanes that {@link Divergence} shows
 * waiting while it runs.
 *
 * <p>That analysis lets lanes pass a barrier without those that wait elsewhere. So nothing is known if a barrier may be
 * reached while other lanes are still on their way to a subgroup operation.
 */
public final class Convergence {
    private final Set<Node> whole = new HashSet<>();
    private boolean orderly = true;
    private boolean barriersWhole = true;

    /** The loops must be simple and closed. */
    public Convergence(Loops loops, Divergence divergence) {
        BitSet beforeCollective = leadingTo(loops.flow(), divergence, Op::isCollective);
        BitSet beforeMeeting = leadingTo(loops.flow(), divergence, op -> op.isCollective() || op == Op.BARRIER);
        Setting setting = loops.flow().function().setting();
        for (Block block : divergence.order()) {
            BitSet waiting = divergence.waiting(block);
            boolean all = waiting.isEmpty() && setting.items() % setting.subgroupSize() == 0;
            for (Node node : block.nodes()) {
                if (node.op() == Op.CHECK) all &= divergence.of(node.operand(0)) == Divergence.Spread.UNIFORM;
                if (node.op() == Op.BARRIER) {
                    orderly &= !waiting.intersects(beforeCollective);
                    barriersWhole &= all;
                }
                if (!node.op().isCollective()) continue;
                orderly &= !waiting.intersects(beforeMeeting);
                if (all) whole.add(node);
            }
        }
    }

    public static Convergence of(Loops loops) {
        return new Convergence(loops, new Divergence(loops));
    }

    /** Whether an item that misses a subgroup operation always goes on to its end, and meets no others on the way. */
    public boolean isOrderly() {
        return orderly;
    }

    /** Whether every place of the subgroup has a member at this operation. */
    public boolean isWhole(Node collective) {
        return orderly && whole.contains(collective);
    }

    /** Whether a subgroup comes to each barrier with all its items or with none. */
    public boolean areBarriersWhole() {
        return barriersWhole;
    }

    /** The places of the blocks from which such an operation can be reached. */
    private static BitSet leadingTo(Flow flow, Divergence divergence, Predicate<Op> wanted) {
        Deque<Block> pending = new ArrayDeque<>();
        for (Block block : flow.order()) {
            for (Node node : block.nodes()) {
                if (wanted.test(node.op())) pending.push(block);
            }
        }
        BitSet places = new BitSet();
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (places.get(divergence.place(block))) continue;
            places.set(divergence.place(block));
            for (Edge edge : flow.incoming(block)) pending.push(edge.source());
        }
        return places;
    }
}
