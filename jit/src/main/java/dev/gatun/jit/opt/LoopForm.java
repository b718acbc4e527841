package dev.gatun.jit.opt;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Brings loops into the forms that other passes rely on: <em>simple</em>, as {@link Loops} defines it, and
 * <em>closed</em>, which means that a value made in a loop leaves it only as an argument of an exit.
 */
public final class LoopForm {
    private final Loops loops;
    private final Flow flow;
    /** For each value that leaves its loop, what stands for it at the start of blocks after the loop. */
    private final Map<Node, Map<Block, Node>> standIns = new HashMap<>();

    private boolean changed;

    private LoopForm(Loops loops) {
        this.loops = loops;
        this.flow = loops.flow();
    }

    /** Makes every loop simple. */
    public static Loops simplify(Function function) {
        Loops loops = new Loops(Flow.tidy(function));
        if (loops.all().isEmpty()) return loops;
        for (Block block : loops.flow().order()) {
            Loop loop = loops.of(block);
            for (Edge edge : block.exits()) {
                if (loop == null || loops.contains(loop, edge.target())) continue;
                if (loops.flow().incoming(edge.target()).size() > 1) split(function, edge);
            }
        }
        Flow flow = Flow.tidy(function);
        for (Loop loop : loops.all()) {
            List<Edge> entries = new ArrayList<>();
            List<Edge> backEdges = new ArrayList<>();
            for (Edge edge : flow.incoming(loop.header())) {
                (flow.dominates(loop.header(), edge.source()) ? backEdges : entries).add(edge);
            }
            funnel(function, entries);
            funnel(function, backEdges);
        }
        return new Loops(Flow.tidy(function));
    }

    /** Makes every loop simple and closed. */
    public static Loops close(Function function) {
        Loops loops = simplify(function);
        if (loops.all().isEmpty()) return loops;
        LoopForm form = new LoopForm(loops);
        // Each round takes values out of one more level of loops.
        do {
            form.changed = false;
            for (Block block : form.flow.order()) form.closeUses(block);
        } while (form.changed);
        form.removeSpareParameters();
        return loops;
    }

    /** Puts an empty block on an edge. The edge then leads to that block, which passes the arguments on. */
    public static Block split(Function function, Edge edge) {
        Block middle = function.newBlock();
        middle.setCold(edge.source().isCold() || edge.target().isCold());
        middle.jump(edge.target()).addAll(edge.arguments());
        edge.clear();
        edge.redirect(middle);
        return middle;
    }

    /** Makes edges with one target arrive as a single jump. */
    private static void funnel(Function function, List<Edge> edges) {
        Edge first = edges.getFirst();
        if (edges.size() == 1) {
            if (first.source().branches()) split(function, first);
            return;
        }
        Block funnel = function.newBlock();
        Edge onward = funnel.jump(first.target());
        for (Node parameter : first.target().parameters()) onward.add(funnel.addParameter(parameter.type()));
        for (Edge edge : edges) edge.redirect(funnel);
    }

    private void closeUses(Block block) {
        for (Node node : block.nodes()) {
            for (int k = 0; k < node.arity(); k++) node.setOperand(k, closed(node.operand(k), block));
        }
        if (block.branches()) block.setCondition(closed(block.condition(), block));
        for (Edge edge : block.exits()) {
            for (int k = 0; k < edge.arity(); k++) edge.setArgument(k, closed(edge.argument(k), block));
        }
    }

    /**
     * What {@code user} must use in place of {@code value}. Every block on a path from the value's loop to the user
     * gets a parameter for it, and those that prove needless are removed afterwards.
     */
    private Node closed(Node value, Block user) {
        Loop loop = loops.of(value.block());
        if (loop == null || loops.contains(loop, user)) return value;
        changed = true;
        Map<Block, Node> known = standIns.computeIfAbsent(value, _ -> new HashMap<>());
        List<Block> added = new ArrayList<>();
        Node result = standIn(value, loop, user, known, added);
        for (int k = 0; k < added.size(); k++) {
            for (Edge edge : flow.incoming(added.get(k))) edge.add(standIn(value, loop, edge.source(), known, added));
        }
        return result;
    }

    private Node standIn(Node value, Loop loop, Block block, Map<Block, Node> known, List<Block> added) {
        if (loops.contains(loop, block)) return value;
        // All that a block outside the loop dominates sees what that block sees.
        while (!known.containsKey(block) && !loops.contains(loop, flow.dominator(block))) block = flow.dominator(block);
        Node standIn = known.get(block);
        if (standIn == null) {
            standIn = block.addParameter(value.type());
            known.put(block, standIn);
            added.add(block);
        }
        return standIn;
    }

    private void removeSpareParameters() {
        for (boolean removed = true; removed; ) {
            removed = false;
            for (Block block : flow.order()) {
                List<Edge> incoming = flow.incoming(block);
                if (incoming.size() > 1) removed |= Parameters.removeTrivial(block, incoming, incoming);
            }
        }
    }
}
