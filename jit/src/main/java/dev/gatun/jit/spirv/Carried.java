package dev.gatun.jit.spirv;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Makes some blocks take every value that they or their successors need as a parameter, so that any block can jump to them. */
final class Carried {
    private final Flow flow;
    private final Map<Integer, Node> values = new HashMap<>();
    private final BitSet[] liveIn;

    private Carried(Function function) {
        flow = Flow.tidy(function);
        liveIn = new BitSet[function.blockCount()];
        for (Block block : flow.order()) liveIn[block.id()] = new BitSet();
    }

    /** The parameters that a block has keep their places. Needless ones are left on other blocks too. */
    static void into(Function function, List<Block> entries) {
        Carried carried = new Carried(function);
        for (Block block : carried.flow.order()) mapUses(block, value -> carried.markLive(value, block));
        BitSet crossing = new BitSet();
        for (Block entry : entries) crossing.or(carried.liveIn[entry.id()]);
        for (Block block : carried.flow.order()) carried.liveIn[block.id()].and(crossing);
        for (Block block : carried.flow.order()) carried.pass(block);
    }

    /** Walks back from a use to the definition. */
    private Node markLive(Node value, Block user) {
        if (value.block() == null) return value;
        values.put(value.id(), value);
        Deque<Block> pending = new ArrayDeque<>(List.of(user));
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (block == value.block() || liveIn[block.id()].get(value.id())) continue;
            liveIn[block.id()].set(value.id());
            for (Edge edge : flow.incoming(block)) pending.push(edge.source());
        }
        return value;
    }

    private void pass(Block block) {
        Map<Node, Node> own = new HashMap<>();
        for (Node value : live(block)) own.put(value, block.addParameter(value.type()));
        for (Edge edge : block.exits()) edge.addAll(live(edge.target()));
        mapUses(block, value -> own.getOrDefault(value, value));
    }

    private List<Node> live(Block block) {
        return liveIn[block.id()].stream()
                .mapToObj(id -> Objects.requireNonNull(values.get(id)))
                .toList();
    }

    private static void mapUses(Block block, UnaryOperator<Node> map) {
        for (Node node : block.nodes()) {
            for (int k = 0; k < node.arity(); k++) node.setOperand(k, map.apply(node.operand(k)));
        }
        if (block.branches()) block.setCondition(map.apply(block.condition()));
        for (Edge edge : block.exits()) {
            for (int k = 0; k < edge.arity(); k++) edge.setArgument(k, map.apply(edge.argument(k)));
        }
    }
}
