package dev.gatun.jit.ptx;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.flow.Verifier;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Copier;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ir.Type;
import dev.gatun.jit.opt.LoopForm;
import dev.gatun.jit.opt.Optimiser;
import dev.gatun.jit.range.Counter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Puts before a small counted loop that only reads a second one, which does four iterations at a time. It makes all their checks and loads as
 * early as they can be, so that a thread waits for memory once and not four times. ptxas moves no load past a check.
 *
 * <p>If the counter is an index, a third loop first brings it to a multiple of four, so that {@link Neighbours} can merge those loads.
 *
 * <p>If fewer than four iterations are left, or a check would fail, the original loop goes on from the start of the batch. So it alone faults.
 */
public final class BatchLoads {
    private static final int ITERATIONS = 4;
    private static final int MOST_NODES = 40;

    private final Builder b;
    private final Block original;
    private final List<Node> state = new ArrayList<>();

    /** How many rounds of checks come before each new node. */
    private final Map<Node, Integer> levels = new HashMap<>();

    private BatchLoads(Function function, Block original) {
        b = new Builder(function);
        this.original = original;
    }

    /** Returns a changed copy, or the function itself. */
    public static Function of(Function given) {
        if (given.space() == Space.GRID || new Loops(new Flow(given)).all().isEmpty()) return given;
        Function function = Copier.copy(given);
        Loops loops = LoopForm.close(function);
        boolean changed = false;
        for (Loop loop : loops.all()) {
            for (int k = 0; k < loop.header().parameters().size() && suits(loop); k++) {
                Counter counter = Counter.of(loops, loop, k);
                Node parameter = loop.header().parameters().get(k);
                if (counter == null
                        || !counter.rises()
                        || !counter.strict()
                        || counter.subtracts()
                        || !counter.step().isConstant(1)) continue;
                if (!List.of(loop.header().condition().operands()).contains(parameter)) continue;
                new BatchLoads(function, loop.header()).write(loops, loop, k, counter.limit());
                changed = true;
                break;
            }
        }
        if (!changed) return given;
        Optimiser.clean(function);
        assert Verifier.verify(function);
        return function;
    }

    /** A header that only tests, and a body with loads. */
    private static boolean suits(Loop loop) {
        if (loop.blocks().size() != 2
                || loop.size() > MOST_NODES
                || loop.header().nodes().size() != 1
                || !loop.header().branches()) return false;
        Block body = loop.blocks().getLast();
        for (Node node : body.nodes()) {
            if (node.op().hasEffect() && node.op() != Op.CHECK) return false;
        }
        return body.exits().size() == 1 && body.parameters().isEmpty() && body.has(Op.LOAD);
    }

    private void write(Loops loops, Loop loop, int counter, Node limit) {
        Edge entry = loops.entry(loop);
        Block header = b.function().newBlock();
        for (Node parameter : original.parameters()) state.add(header.addParameter(parameter.type()));
        boolean aligns = isIndex(original.parameters().get(counter), loop);
        entry.redirect(aligns ? aligning(loops, loop, counter, header) : header);

        Block pending = b.function().newBlock();
        b.moveTo(pending);
        List<Node> next = new ArrayList<>(state);
        if (aligns) next.set(counter, b.op(Op.AND, state.get(counter), -ITERATIONS));
        for (int k = 0; k < ITERATIONS; k++) next = iteration(loop.blocks().getLast(), next);
        List<Node> nodes = loadsFirst(pending.takeNodes());

        b.moveTo(header);
        Node at = state.get(counter);
        Node left = b.op(Op.SUB, limit, at);
        leaveUnless(b.op(Op.AND, b.op(Op.LT, at, limit), b.op(Op.BELOW, b.constant(at.type(), ITERATIONS - 1), left)));
        for (int level = 0, placed = 0; placed < nodes.size(); level++) {
            Node holds = b.constant(Type.BOOL, 1);
            for (Node node : nodes) {
                if (levels.getOrDefault(node, 0) != level) continue;
                placed++;
                if (node.op() == Op.CHECK) holds = b.op(Op.AND, holds, node.operand(0));
                else b.block().append(node);
            }
            if (!holds.isConstant(1)) leaveUnless(holds);
        }
        b.block().jump(header).addAll(next);
    }

    private static boolean isIndex(Node counter, Loop loop) {
        for (Node node : loop.blocks().getLast().nodes()) {
            if (node.op() == Op.LOAD
                    && node.operand(1) == counter
                    && node.operand(0).op() == Op.ADDRESS) return true;
        }
        return false;
    }

    /** Returns the start of a copy of the loop that leaves for the batches once the counter is aligned. */
    private Block aligning(Loops loops, Loop loop, int counter, Block batches) {
        Copier copy = Copier.copy(b.function(), loop.blocks());
        Block start = b.function().newBlock();
        for (Node parameter : original.parameters()) start.addParameter(parameter.type());
        copy.of(loops.backEdge(loop).source()).exit(0).redirect(start);
        b.moveTo(start);
        b.fork(b.op(Op.EQ, b.op(Op.AND, start.parameters().get(counter), ITERATIONS - 1), 0))
                .jump(copy.of(original))
                .addAll(start.parameters());
        b.block().jump(batches).addAll(start.parameters());
        return start;
    }

    /** The loads and what they need, and then the rest. Otherwise ptxas computes each address again after a division's branches. */
    private static List<Node> loadsFirst(List<Node> nodes) {
        Set<Node> early = new HashSet<>();
        for (Node node : nodes.reversed()) {
            if (node.op() == Op.LOAD) early.add(node);
            if (early.contains(node)) Collections.addAll(early, node.operands());
        }
        List<Node> sorted = new ArrayList<>(nodes);
        sorted.sort(Comparator.comparing(node -> !early.contains(node)));
        return sorted;
    }

    /** Copies the body into the builder's block, and returns the next iteration's parameters. */
    private List<Node> iteration(Block body, List<Node> parameters) {
        Map<Node, Node> copies = new HashMap<>();
        for (int k = 0; k < parameters.size(); k++)
            copies.put(original.parameters().get(k), parameters.get(k));
        int checked = 0;
        List<Node> nodes = new ArrayList<>(original.nodes());
        nodes.addAll(body.nodes());
        for (Node node : nodes) {
            Node[] operands = node.operands();
            for (int k = 0; k < operands.length; k++) operands[k] = copies.getOrDefault(operands[k], operands[k]);
            int before = b.block().nodes().size();
            copies.put(node, b.like(node, operands));
            for (Node made : b.block().nodes().subList(before, b.block().nodes().size())) {
                int level = made.op() == Op.LOAD ? checked : 0;
                for (Node operand : made.operands()) level = Math.max(level, levels.getOrDefault(operand, 0));
                levels.put(made, level);
                if (made.op() == Op.CHECK) checked = Math.max(checked, level + 1);
            }
        }
        List<Node> next = new ArrayList<>();
        for (Node argument : body.exit(0).arguments()) next.add(copies.getOrDefault(argument, argument));
        return next;
    }

    private void leaveUnless(Node condition) {
        b.fork(condition).jump(original).addAll(state);
    }
}
