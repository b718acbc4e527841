package dev.gatun.x86.simd;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import dev.gatun.jit.lift.Refusal;
import dev.gatun.jit.opt.Optimiser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Splits the function of a group's item at its barriers. A <em>phase</em> is a function that runs from the start, or from
 * just after one barrier, up to the item's end or its next barrier. There it saves what is still needed, and ends with a
 * {@link Op#BARRIER} whose immediate has the next phase's number above the site.
 *
 * <p>A phase that starts inside a loop and goes round it would enter that loop at two places. So what follows the back
 * edge is a second copy of the loop, which keeps the phase's control flow reducible.
 *
 * <p>A value that is cheap to compute from leaves is never saved. Any other has one place in the workspace, which holds a
 * number for each vector if all phases agree that it is uniform or consecutive, and one for each item otherwise. The phases
 * are built on a guess at that, and again until the guess holds.
 */
final class Phases {
    /** A barrier's immediate is its site, plus the number of the phase after it shifted by this. */
    static final int PHASE_SHIFT = 20;

    /** The most that a value may cost to compute again. */
    private static final int CHEAP = 12;

    /** How much the phases may weigh beyond two copies of the function. Code after a barrier that can be skipped is in several. */
    private static final int MOST_COPIED = 400_000;

    /** A copy of a block: the first, or the one that follows the back edge of a loop around the phase's start. */
    private record Copy(Block block, @Nullable Loop repeated) {}

    private final Function item;
    private final Loops loops;
    private final List<Block> starts = new ArrayList<>();
    private final Set<Node> cheap = new HashSet<>();
    private final Map<Block, Set<Node>> liveIn = new HashMap<>();
    private final SavedValues saved;
    private long copied;
    private @Nullable Position lastBarrier;

    private Phases(Function item, Workspace workspace) {
        this.item = item;
        saved = new SavedValues(item.setting(), workspace);
        Set<Block> resumed = cutAtBarriers();
        loops = new Loops(Flow.tidy(item));
        for (Block block : item.blocks()) {
            if (block == item.entry() || resumed.contains(block)) starts.add(block);
        }
        findCheapValues();
        findLiveValues();
    }

    /** The phases by their numbers, of a function that this uses up. */
    static List<Function> of(Function item, Workspace workspace) {
        if (!item.has(Op.BARRIER)) return List.of(item);
        Phases split = new Phases(item, workspace);
        List<Function> phases = new ArrayList<>();
        do {
            phases.clear();
            split.copied = 0;
            for (Block block : item.blocks()) split.copied -= 2 * split.weight(block);
            for (Block start : split.starts) phases.add(split.new Phase(start).build());
        } while (split.saved.guessedWrong());
        for (Function phase : phases) split.saved.writeStores(phase);
        return phases;
    }

    /** Makes each barrier the last node of its block, and returns the blocks that follow them. */
    private Set<Block> cutAtBarriers() {
        Set<Block> resumed = new HashSet<>();
        for (Block whole : List.copyOf(item.blocks())) {
            Block part = whole;
            for (Node node : whole.takeNodes()) {
                part.append(node);
                if (node.op() != Op.BARRIER) continue;
                lastBarrier = node.position();
                Block rest = item.newBlock();
                rest.setCold(whole.isCold());
                rest.takeExits(part);
                part.jump(rest);
                resumed.add(rest);
                part = rest;
            }
        }
        return resumed;
    }

    private void findCheapValues() {
        int[] costs = new int[item.nodeCount()];
        for (Block block : item.blocks()) {
            for (Node node : block.nodes()) {
                int cost = node.op().isPure() ? node.op().cost() : CHEAP + 1;
                for (Node operand : node.operands()) cost += isEverywhere(operand) ? costs[operand.id()] : CHEAP;
                costs[node.id()] = cost;
                if (cost <= CHEAP) cheap.add(node);
            }
        }
    }

    private boolean isEverywhere(Node value) {
        return value.block() == null || cheap.contains(value);
    }

    /** Follows each use back to its definition. */
    private void findLiveValues() {
        for (Block block : item.blocks()) liveIn.put(block, new TreeSet<>(Comparator.comparingInt(Node::id)));
        for (Block block : item.blocks()) {
            List<Node> used = new ArrayList<>();
            for (Node node : block.nodes()) Collections.addAll(used, node.operands());
            if (block.branches()) used.add(block.condition());
            for (Edge edge : block.exits()) used.addAll(edge.arguments());
            for (Node value : used) {
                Deque<Block> pending = new ArrayDeque<>(isEverywhere(value) ? List.of() : List.of(block));
                while (!pending.isEmpty()) {
                    Block at = pending.pop();
                    if (at == value.block() || !live(at).add(value)) continue;
                    for (Edge edge : loops.flow().incoming(at)) pending.push(edge.source());
                }
            }
        }
    }

    /** The values of a block's copy. The block itself costs the later passes about as much as twenty do. */
    private long weight(Block block) {
        return 20L
                + block.parameters().size()
                + live(block).size()
                + block.nodes().size();
    }

    private Set<Node> live(Block block) {
        return Objects.requireNonNull(liveIn.get(block));
    }

    /** Each copied block takes all its live values as parameters, and the optimiser removes those that need not be. */
    private final class Phase {
        private final Block start;
        private final Builder b = new Builder(item.emptyCopy());
        private final Map<Copy, Block> copies = new HashMap<>();
        private final Deque<Copy> pending = new ArrayDeque<>();
        private final Map<Block, Block> ends = new HashMap<>();
        private final Map<Node, Node> values = new HashMap<>();

        Phase(Block start) {
            this.start = start;
        }

        Function build() {
            Map<Node, Node> restored = new HashMap<>();
            for (Node value : live(start)) restored.put(value, saved.restore(b, value));
            Edge first = b.block().jump(copyOf(new Copy(start, null)));
            for (Node value : live(start)) first.add(Objects.requireNonNull(restored.get(value)));
            while (!pending.isEmpty()) fill(pending.pop());
            Optimiser.clean(b.function());
            saved.learn(b.function(), restored);
            return b.function();
        }

        private Block copyOf(Copy copy) {
            Block block = copies.get(copy);
            if (block != null) return block;
            block = b.function().newBlock();
            block.setCold(copy.block().isCold());
            for (Node input : inputs(copy.block())) block.addParameter(input.type());
            copies.put(copy, block);
            pending.add(copy);
            return block;
        }

        private List<Node> inputs(Block block) {
            List<Node> inputs = new ArrayList<>(block.parameters());
            inputs.addAll(live(block));
            return inputs;
        }

        private void fill(Copy copy) {
            Block source = copy.block();
            Block block = copyOf(copy);
            b.moveTo(block);
            values.clear();
            List<Node> inputs = inputs(source);
            copied += weight(source);
            if (copied > MOST_COPIED) {
                throw Refusal.of(
                        lastBarrier,
                        "have this many barriers that items may skip, on cpu: the code after each is compiled once for each before it",
                        "Put the repeated steps in a loop, or take the barriers out of their conditions.");
            }
            for (int k = 0; k < inputs.size(); k++)
                values.put(inputs.get(k), block.parameters().get(k));
            Block end = null;
            for (Node node : source.nodes()) {
                if (node.op() == Op.BARRIER) end = endBefore(source.exit(0).target(), node);
                else if (!cheap.contains(node)) values.put(node, copy(node));
            }
            if (source.branches()) {
                block.branch(of(source.condition()), target(copy, source.exit(0)), target(copy, source.exit(1)));
            } else if (!source.exits().isEmpty()) {
                block.jump(end != null ? end : target(copy, source.exit(0)));
            }
            for (int k = 0; k < source.exits().size(); k++) {
                for (Node argument : source.exit(k).arguments()) block.exit(k).add(of(argument));
                for (Node value : live(source.exit(k).target())) block.exit(k).add(of(value));
            }
        }

        private Block target(Copy from, Edge edge) {
            Loop repeated = from.repeated();
            if (repeated != null && !loops.contains(repeated, edge.target())) repeated = null;
            Loop headed = loops.headedBy(edge.target());
            if (repeated == null && headed != null && loops.contains(headed, start)) repeated = headed;
            return copyOf(new Copy(edge.target(), repeated));
        }

        /** All copies of a barrier lead to one block, so that the lanes of a vector arrive together. */
        private Block endBefore(Block next, Node barrier) {
            Block end = ends.get(next);
            if (end != null) return end;
            end = b.function().newBlock();
            ends.put(next, end);
            Builder ending = new Builder(b.function());
            ending.moveTo(end);
            ending.at(barrier.position());
            for (Node value : live(next)) saved.save(ending, value, end.addParameter(value.type()));
            ending.ordered(
                    Op.BARRIER,
                    Math.addExact(
                            (int) barrier.immediate(), Math.multiplyExact(starts.indexOf(next), 1 << PHASE_SHIFT)));
            return end;
        }

        private Node of(Node value) {
            if (value.block() == null) return b.function().leaf(value.op(), value.type(), value.immediate());
            Node known = values.get(value);
            if (known == null) {
                known = copy(value);
                values.put(value, known);
            }
            return known;
        }

        private Node copy(Node node) {
            Node[] operands = node.operands();
            for (int k = 0; k < operands.length; k++) operands[k] = of(operands[k]);
            return b.like(node, operands);
        }
    }
}
