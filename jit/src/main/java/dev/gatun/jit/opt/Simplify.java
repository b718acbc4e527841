package dev.gatun.jit.opt;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Folds every operation again, numbers values, and removes the branches and parameters that this makes trivial.
 *
 * <p>It walks the dominator tree in preorder, so a table entry whose block does not dominate the current one never will
 * again, and may be overwritten. A condition that was branched on or checked counts as a constant below that point.
 * Loads are numbered along with an <em>epoch</em>, which any store ends, since any two arrays may be the same memory.
 */
final class Simplify extends Builder {
    /** Each round follows constants once more around the back edges. More rounds are rarely needed, and never owed. */
    private static final int ROUNDS = 8;

    private final Flow flow;
    private final Loops loops;
    private final Map<Key, Node> numbered = new HashMap<>();
    private final Map<Node, Fact> facts = new HashMap<>();

    /** For each {@link #quad}, an index that is below the limit. */
    private final Map<List<Object>, Fact> inBounds = new HashMap<>();
    /** The epoch at the end of each block, or 0 if the block has not been reached. */
    private final int[] lastEpoch;

    private int epochs;
    private int epoch;
    private boolean reshaped;

    private record Fact(Block from, Node value) {}

    private Simplify(Function function) {
        super(function);
        flow = Flow.tidy(function);
        loops = new Loops(flow);
        lastEpoch = new int[function.blockCount()];
    }

    static void run(Function function) {
        boolean again = true;
        for (int round = 0; again && round < ROUNDS; round++) {
            Simplify pass = new Simplify(function);
            for (Block block : pass.flow.preorder()) pass.visit(block);
            MergeBlocks.run(function);
            again = pass.reshaped;
        }
    }

    private void visit(Block block) {
        List<Edge> live = new ArrayList<>();
        epoch = block == function().entry() ? ++epochs : 0;
        for (Edge edge : flow.incoming(block)) {
            int arriving = lastEpoch[edge.source().id()];
            if (flow.dominates(block, edge.source())) {
                live.add(edge);
            } else if (arriving != 0 && edge.source().exits().contains(edge)) {
                live.add(edge);
                epoch = epoch == 0 || epoch == arriving ? arriving : ++epochs;
            }
        }
        if (epoch == 0) return;
        Loop loop = loops.headedBy(block);
        if (loop != null && loop.writesMemory()) epoch = ++epochs;
        moveTo(block);
        Parameters.removeTrivial(block, live, flow.incoming(block));
        if (flow.incoming(block).size() == 1 && live.getFirst().source().branches()) {
            Block source = live.getFirst().source();
            learn(source.condition(), source.exit(0) == live.getFirst());
        }
        for (Node node : block.takeNodes()) {
            Node[] operands = node.operands();
            for (int k = 0; k < operands.length; k++) operands[k] = known(operands[k]);
            node.replaceWith(like(node, operands));
            if (node.op() != Op.CHECK) continue;
            if (operands[0].isConstant(0)) {
                reshaped |= !block.exits().isEmpty();
                block.clearExits();
                break;
            }
            learn(operands[0], true);
        }
        if (block.branches()) simplifyBranch(block);
        lastEpoch[block.id()] = epoch;
        if (!block.exits().isEmpty()) noteTrivialLoopParameters(block);
    }

    private void simplifyBranch(Block block) {
        Node condition = known(block.condition());
        if (condition.isConstant()) {
            block.keepOnly(block.exit(condition.immediate() != 0 ? 0 : 1));
            reshaped = true;
        } else if (condition.op() == Op.NOT) {
            block.setCondition(condition.operand(0));
            block.swapExits();
        }
    }

    /** A header is visited before its back edges, so it takes another round to use what they turned out to pass. */
    private void noteTrivialLoopParameters(Block block) {
        for (Edge edge : block.exits()) {
            if (flow.dominates(edge.target(), block)) {
                reshaped |= Parameters.anyTrivial(edge.target(), flow.incoming(edge.target()));
            }
        }
    }

    private void learn(Node condition, boolean holds) {
        if (!condition.isConstant()) facts.put(condition, new Fact(block(), constant(Type.BOOL, holds ? 1 : 0)));
        if (holds && condition.op() == Op.BELOW) inBounds.put(quad(condition), new Fact(block(), condition.operand(0)));
    }

    /** Stands for the tests against one limit of indexes that differ only in up to two low bits, which a constant sets. */
    private static List<Object> quad(Node below) {
        Node index = below.operand(0);
        int bits = Math.min(2, index.withoutOffset().lowZeros());
        return List.of(index.withoutOffset(), index.offset() >> bits, below.operand(1));
    }

    private Node known(Node value) {
        Fact higher = value.op() == Op.BELOW && value.type() == Type.BOOL ? inBounds.get(quad(value)) : null;
        if (higher != null
                && flow.dominates(higher.from(), block())
                && value.operand(0).offset() <= higher.value().offset()) {
            return constant(Type.BOOL, 1);
        }
        Fact fact = value.type() == Type.BOOL ? facts.get(value) : null;
        return fact != null && flow.dominates(fact.from(), block()) ? fact.value() : value;
    }

    @Override
    protected Node add(Node node) {
        if (node.op().changesMemory()) epoch = ++epochs;
        if (node.op().hasEffect()) return super.add(node);
        Key key = new Key(node, node.op().isPure() ? 0 : epoch);
        Node older = numbered.get(key);
        if (older != null && flow.dominates(Objects.requireNonNull(older.block()), block())) return older;
        numbered.put(key, node);
        return super.add(node);
    }

    private static final class Key {
        private final Node node;
        private final int epoch;
        private final int hash;

        Key(Node node, int epoch) {
            this.node = node;
            this.epoch = epoch;
            int mixed = node.op().name().hashCode() + epoch;
            for (int k = 0; k < node.arity(); k++)
                mixed = mixed * 0x01000193 + node.operand(k).id();
            hash = mixed;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && epoch == key.epoch && node.sameOperation(key.node);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
