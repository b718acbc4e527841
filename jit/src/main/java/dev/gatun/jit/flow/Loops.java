package dev.gatun.jit.flow;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The loops of a function whose control flow is reducible, as the lifter makes sure.
 *
 * <p>A loop is <em>simple</em> if its header has two incoming edges, each a jump: the entry, from the preheader, and the
 * back edge, from the latch; and if each edge out of it leads to a block that has no other incoming edge.
 */
public final class Loops {
    private final Flow flow;
    private final List<Loop> all = new ArrayList<>();
    private final @Nullable Loop[] innermost;

    public Loops(Flow flow) {
        this.flow = flow;
        innermost = new Loop[flow.function().blockCount()];
        for (Block header : flow.order().reversed()) discover(header);
        for (Loop loop : all.reversed()) loop.depth = loop.parent == null ? 1 : loop.parent.depth + 1;
        for (Block block : flow.order()) {
            for (Loop loop = of(block); loop != null; loop = loop.parent) loop.blocks.add(block);
        }
    }

    public Flow flow() {
        return flow;
    }

    /** Every loop, each before the loops around it. */
    public List<Loop> all() {
        return all;
    }

    /** The innermost loop around a block. */
    public @Nullable Loop of(@Nullable Block block) {
        return block == null || block.id() >= innermost.length ? null : innermost[block.id()];
    }

    /** The loop whose header the block is. */
    public @Nullable Loop headedBy(Block block) {
        Loop loop = of(block);
        return loop != null && loop.header() == block ? loop : null;
    }

    public int depth(@Nullable Block block) {
        Loop loop = of(block);
        return loop == null ? 0 : loop.depth;
    }

    public boolean contains(Loop loop, @Nullable Block block) {
        Loop inner = of(block);
        while (inner != null && inner.depth > loop.depth) inner = inner.parent;
        return inner == loop;
    }

    /** The edge into a simple loop. */
    public Edge entry(Loop loop) {
        return flow.incoming(loop.header()).getFirst();
    }

    /** The back edge of a simple loop. */
    public Edge backEdge(Loop loop) {
        return flow.incoming(loop.header()).getLast();
    }

    /** The edges out of a loop. */
    public List<Edge> exits(Loop loop) {
        List<Edge> exits = new ArrayList<>();
        for (Block block : loop.blocks) {
            for (Edge edge : block.exits()) {
                if (!contains(loop, edge.target())) exits.add(edge);
            }
        }
        return exits;
    }

    /** The edges out of a simple loop that every iteration has the chance to take, and that no inner loop repeats. */
    public List<Edge> regularExits(Loop loop) {
        List<Edge> exits = exits(loop);
        Block latch = backEdge(loop).source();
        exits.removeIf(edge -> of(edge.source()) != loop || !flow.dominates(edge.source(), latch));
        return exits;
    }

    /**
     * The blocks in an order in which only back edges lead backwards, each loop is contiguous, and so are the blocks of
     * a loop that any one of them dominates.
     *
     * <p>It is a preorder of the dominator tree after each block that follows a loop is hung under the loop's header,
     * behind the loop's own blocks.
     */
    public List<Block> compactOrder() {
        List<List<Block>> children = new ArrayList<>();
        for (int k = 0; k < flow.order().size(); k++) children.add(new ArrayList<>(2));
        List<Block> rest = flow.order().subList(1, flow.order().size());
        for (Block block : rest) {
            if (loopLeftFor(block) == null)
                children.get(flow.rank(flow.dominator(block))).add(block);
        }
        // Nothing orders the two arms of a branch. Lanes wait at the second while the first runs, so the smaller goes
        // first.
        for (List<Block> siblings : children) {
            siblings.sort(Comparator.comparingInt(
                    block -> flow.incoming(block).size() == 1 ? flow.dominated(block) : Integer.MAX_VALUE));
        }
        for (Block block : rest) {
            Loop left = loopLeftFor(block);
            if (left != null) children.get(flow.rank(left.header())).add(block);
        }
        List<Block> order = new ArrayList<>();
        Deque<Block> pending = new ArrayDeque<>(List.of(flow.function().entry()));
        while (!pending.isEmpty()) {
            order.add(pending.pop());
            for (Block child : children.get(flow.rank(order.getLast())).reversed()) pending.push(child);
        }
        return order;
    }

    /** The outermost loop that holds the block's dominator but not the block. */
    private @Nullable Loop loopLeftFor(Block block) {
        Loop left = null;
        for (Loop loop = of(flow.dominator(block)); loop != null && !contains(loop, block); loop = loop.parent) {
            left = loop;
        }
        return left;
    }

    /** Walks backwards from the back edges of a header. Inner loops are known already, and are passed in one step. */
    private void discover(Block header) {
        Deque<Block> pending = new ArrayDeque<>();
        for (Edge edge : flow.incoming(header)) {
            if (flow.dominates(header, edge.source())) pending.add(edge.source());
        }
        if (pending.isEmpty()) return;
        Loop loop = new Loop(header);
        all.add(loop);
        innermost[header.id()] = loop;
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            Loop outer = of(block);
            while (outer != null && outer.parent != null) outer = outer.parent;
            if (outer == loop) continue;
            if (outer == null) {
                innermost[block.id()] = loop;
            } else {
                outer.parent = loop;
                loop.innermost = false;
                block = outer.header();
            }
            for (Edge edge : flow.incoming(block)) pending.push(edge.source());
        }
    }
}
