package dev.gatun.jit.flow;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/**
 * The order, incoming edges and dominator tree of a function, as they were when this was made.
 *
 * <p>Dominators come from Cooper, Harvey and Kennedy's iteration over the reverse postorder.
 */
public final class Flow {
    private final Function function;
    private final List<Block> order = new ArrayList<>();
    private final int[] rank;
    private final List<List<Edge>> incoming = new ArrayList<>();
    private final int[] dominator;
    /** Each block's place in a preorder of the dominator tree, and the size of its subtree. */
    private final int[] place;

    private final int[] subtree;

    /** Analyses a function without changing it. */
    public Flow(Function function) {
        this.function = function;
        rank = new int[function.blockCount()];
        sort();
        dominator = new int[order.size()];
        place = new int[order.size()];
        subtree = new int[order.size()];
        for (int k = 0; k < order.size(); k++) incoming.add(new ArrayList<>(2));
        for (Block block : order) {
            for (Edge edge : block.exits()) incoming(edge.target()).add(edge);
        }
        findDominators();
        numberTree();
    }

    /** Analyses a function, and leaves it with only its reachable blocks, in reverse postorder. */
    public static Flow tidy(Function function) {
        Flow flow = new Flow(function);
        function.blocks().clear();
        function.blocks().addAll(flow.order);
        return flow;
    }

    public Function function() {
        return function;
    }

    /** The reachable blocks in reverse postorder: only the back edges of loops lead to an earlier one. */
    public List<Block> order() {
        return order;
    }

    /** The block's place in {@link #order}, or -1 if it is unreachable. */
    public int rank(Block block) {
        return rank[block.id()];
    }

    public List<Edge> incoming(Block block) {
        return incoming.get(rank(block));
    }

    /** The immediate dominator. The entry is its own. */
    public Block dominator(Block block) {
        return order.get(dominator[rank(block)]);
    }

    /** Whether every path to {@code b} passes {@code a}. A block dominates itself. */
    public boolean dominates(Block a, Block b) {
        int distance = place[rank(b)] - place[rank(a)];
        return distance >= 0 && distance < subtree[rank(a)];
    }

    /** How many blocks this one dominates. */
    public int dominated(Block block) {
        return subtree[rank(block)];
    }

    /** The blocks in a preorder of the dominator tree, in which also only back edges lead to an earlier block. */
    public List<Block> preorder() {
        Block[] blocks = new Block[order.size()];
        for (int k = 0; k < blocks.length; k++) blocks[place[k]] = order.get(k);
        return List.of(blocks);
    }

    private void sort() {
        Arrays.fill(rank, -1);
        int[] visitedExits = new int[rank.length];
        Deque<Block> path = new ArrayDeque<>();
        path.push(function.entry());
        rank[function.entry().id()] = 0;
        while (!path.isEmpty()) {
            Block block = path.getFirst();
            int next = block.exits().size() - 1 - visitedExits[block.id()]++;
            if (next < 0) {
                order.add(path.pop());
            } else if (rank(block.exit(next).target()) < 0) {
                rank[block.exit(next).target().id()] = 0;
                path.push(block.exit(next).target());
            }
        }
        Collections.reverse(order);
        for (int k = 0; k < order.size(); k++) rank[order.get(k).id()] = k;
    }

    private void findDominators() {
        Arrays.fill(dominator, 1, dominator.length, -1);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int k = 1; k < order.size(); k++) {
                int common = -1;
                for (Edge edge : incoming.get(k).reversed()) {
                    int source = rank(edge.source());
                    if (dominator[source] >= 0) common = common < 0 ? source : meet(common, source);
                }
                changed |= dominator[k] != common;
                dominator[k] = common;
            }
        }
    }

    private int meet(int a, int b) {
        while (a != b) {
            if (a > b) a = dominator[a];
            else b = dominator[b];
        }
        return a;
    }

    private void numberTree() {
        Arrays.fill(subtree, 1);
        for (int k = order.size() - 1; k > 0; k--) subtree[dominator[k]] += subtree[k];
        int[] nextChild = new int[order.size()];
        nextChild[0] = 1;
        for (int k = 1; k < order.size(); k++) {
            place[k] = nextChild[dominator[k]];
            nextChild[dominator[k]] += subtree[k];
            nextChild[k] = place[k] + 1;
        }
    }
}
