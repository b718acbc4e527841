package dev.gatun.jit.opt;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;

/** Removes the nodes and parameters that no store, check or branch depends on. */
final class DeadCode {
    private final Flow flow;
    private final boolean[] live;
    private final Deque<Node> pending = new ArrayDeque<>();

    private DeadCode(Function function) {
        flow = Flow.tidy(function);
        live = new boolean[function.nodeCount()];
    }

    static void run(Function function) {
        DeadCode pass = new DeadCode(function);
        pass.mark();
        pass.sweep();
    }

    private void mark() {
        int[] parameterIndex = new int[live.length];
        for (Block block : flow.order()) {
            for (int k = 0; k < block.parameters().size(); k++)
                parameterIndex[block.parameters().get(k).id()] = k;
            for (Node node : block.nodes()) {
                if (node.op().hasEffect()) need(node);
            }
            if (block.branches()) need(block.condition());
        }
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            for (int k = 0; k < node.arity(); k++) need(node.operand(k));
            if (node.op() != Op.PARAM) continue;
            for (Edge edge : flow.incoming(Objects.requireNonNull(node.block()))) {
                need(edge.argument(parameterIndex[node.id()]));
            }
        }
    }

    private void need(Node node) {
        if (!live[node.id()]) pending.push(node);
        live[node.id()] = true;
    }

    private void sweep() {
        for (Block block : flow.order()) {
            for (Node node : block.takeNodes()) {
                if (live[node.id()]) block.append(node);
            }
            for (int k = block.parameters().size() - 1; k >= 0; k--) {
                if (!live[block.parameters().get(k).id()]) block.removeParameter(k, flow.incoming(block));
            }
        }
    }
}
