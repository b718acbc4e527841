package dev.gatun.rtl.codegen;

import dev.gatun.rtl.graph.Node;
import dev.gatun.rtl.graph.Op;
import dev.gatun.rtl.graph.Slot;
import dev.gatun.rtl.model.Model.Block;
import dev.gatun.rtl.model.Model.Write;
import dev.gatun.rtl.model.Update;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which block writes which slot, and an order of the blocks that follows the flow of data. Blocks are known by their indexes. */
final class BlockOrder {
    final List<Block> blocks;

    /** Each block comes before those whose slots it reads, except around a cycle. Connected blocks tend to be near each other. */
    final int[] readersFirst;

    private final List<List<Node>> roots = new ArrayList<>();
    private final Map<Slot, Integer> writers = new HashMap<>();

    BlockOrder(List<Block> blocks) {
        this.blocks = blocks;
        for (int k = 0; k < blocks.size(); k++) {
            roots.add(new ArrayList<>());
            for (Update update : blocks.get(k).updates()) {
                roots.getLast().addAll(update.roots());
                for (Slot slot : update.targets()) writers.put(slot, k);
            }
            for (Write write : blocks.get(k).writes()) {
                for (Slot array : write.arrays()) writers.put(array, k);
            }
        }
        readersFirst = search();
    }

    List<Node> roots(int block) {
        return roots.get(block);
    }

    /** The block that writes what a node reads from the state, or -1. */
    int writer(Node node) {
        return node.op() == Op.STATE || node.op() == Op.READ ? writers.getOrDefault(node.slot(), -1) : -1;
    }

    /** A depth-first search. Its stack has nodes, blocks to enter, and as their complements blocks to leave. */
    private int[] search() {
        int[] order = new int[blocks.size()];
        int left = order.length;
        BitSet seenNodes = new BitSet();
        boolean[] seenBlocks = new boolean[order.length];
        Deque<Object> stack = new ArrayDeque<>();
        for (int k = 0; k < order.length; k++) stack.push(k);
        while (!stack.isEmpty()) {
            Object top = stack.pop();
            if (top instanceof Node node) {
                if (seenNodes.get(node.id())) continue;
                seenNodes.set(node.id());
                for (int k = 0; k < node.arity(); k++) stack.push(node.operand(k));
                if (writer(node) >= 0) stack.push(writer(node));
            } else if ((int) top < 0) {
                order[--left] = ~(int) top;
            } else if (!seenBlocks[(int) top]) {
                seenBlocks[(int) top] = true;
                stack.push(~(int) top);
                for (Node root : roots.get((int) top)) stack.push(root);
            }
        }
        return order;
    }
}
