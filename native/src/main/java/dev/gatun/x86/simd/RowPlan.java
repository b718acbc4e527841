package dev.gatun.x86.simd;

import dev.gatun.jit.flow.Divergence;
import dev.gatun.jit.flow.Loop;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.opt.Interleave;
import dev.gatun.jit.range.Counter;
import dev.gatun.x86.Isa;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/** Decides how many items one pass of a row's loop runs. */
final class RowPlan {
    /** For one block of this size the loop's own work counts, so an iteration runs several whole vectors. */
    private static final int TINY_SIZE = 16;

    /** A processor overlaps the chains of neighbouring vectors by itself, unless one is longer than this. */
    private static final int LONG_CHAIN = 75;

    private static final int SMALL_LOOP = 40;
    private static final int MOST_COPIES = 4;

    /** More would take longer to compile than a typical kernel may. */
    private static final int MOST_NODES = 800;

    private RowPlan() {}

    /** How many whole vectors to {@link Interleave}. */
    static int vectors(Loops loops, Divergence divergence, Isa isa) {
        Function item = loops.flow().function();
        if (!Interleave.isPossible(loops, divergence)) return 1;
        if (item.size() <= TINY_SIZE && item.blocks().size() == 1) return MOST_COPIES;
        boolean waits = loops.all().isEmpty() && isLong(loops);
        for (Loop loop : loops.all()) waits |= loop.isInnermost() && loop.size() <= SMALL_LOOP;
        // Gathers take their time for items that are done too, and more vectors have more of those.
        int copies = item.has(Op.ANY) && !loops.all().isEmpty() && gathers(divergence) ? 2 : MOST_COPIES;
        // Two registers are spare, and about as many hold what the copies share. Where the processor mostly waits,
        // spills cost less than they gain.
        int registers = (2 * isa.lanes() - 3) * (loops.all().isEmpty() ? 4 : item.has(Op.ANY) ? 2 : 1);
        while (copies > 1 && (copies * mostAlive(loops, divergence) > registers || copies * item.size() > MOST_NODES))
            copies /= 2;
        return waits ? copies : 1;
    }

    /**
     * Whether each item mostly walks along its own stretch of some arrays, as over a row of a sparse matrix. Lanes would gather each element, and wait for the longest
     * stretch. No iteration waits for an earlier one's loads, so there is no latency for more vectors to hide.
     */
    static boolean walks(Loops loops, Divergence divergence) {
        Function item = loops.flow().function();
        if (loops.all().size() != 1
                || item.privateBytes() > 0
                || item.has(Op.ATOMIC)
                || item.size() > 3 * loops.all().getFirst().size()) return false;
        Loop loop = loops.all().getFirst();
        int walks = 0;
        int work = 0;
        for (Block block : loop.blocks()) {
            if (block != loop.header() && block.branches()) return false;
            for (Node node : block.nodes()) {
                if (node.op().accessesMemory() && isOwnCounter(node.operand(1).withoutOffset(), loops, divergence))
                    walks++;
                else if (node.op().isPure()) work += node.op().cost();
            }
        }
        return work <= Op.GATHER.cost() * walks && walks > 0;
    }

    private static boolean gathers(Divergence divergence) {
        for (Block block : divergence.order()) {
            for (Node node : block.nodes()) {
                if (node.op() == Op.LOAD && divergence.of(node.operand(1)) == Divergence.Spread.VARYING) return true;
            }
        }
        return false;
    }

    private static boolean isOwnCounter(Node index, Loops loops, Divergence divergence) {
        Loop loop = loops.all().getFirst();
        int k = loop.header().parameters().indexOf(index);
        Counter counter = k < 0 ? null : Counter.of(loops, loop, k);
        return counter != null && counter.step().isConstant(1) && divergence.of(index) == Divergence.Spread.VARYING;
    }

    /** Whether it has a long chain, and is small enough to copy. Floating operations and products take several times as long to give a result as to start. */
    static boolean isLong(Loops loops) {
        int[] ready = new int[loops.flow().function().nodeCount()];
        int longest = 0;
        for (Block block : loops.flow().order()) {
            for (Edge edge : loops.flow().incoming(block)) {
                for (int k = 0; k < edge.arity(); k++) {
                    int id = block.parameters().get(k).id();
                    ready[id] = Math.max(ready[id], ready[edge.argument(k).id()]);
                }
            }
            for (Node node : block.nodes()) {
                for (Node operand : node.operands()) ready[node.id()] = Math.max(ready[node.id()], ready[operand.id()]);
                ready[node.id()] += node.type().isFloating()
                        ? Math.max(4, node.op().cost())
                        : node.op() == Op.MUL
                                ? node.type().isWide() ? 24 : 10
                                : node.op().cost();
                longest = Math.max(longest, ready[node.id()]);
            }
        }
        return longest > LONG_CHAIN && 2 * loops.flow().function().size() <= MOST_NODES;
    }

    /** The most vector registers that one item's varying values take at once, if each lives from its definition to its last use. */
    private static int mostAlive(Loops loops, Divergence divergence) {
        Set<Node> alive = new HashSet<>();
        int most = 1;
        for (Block block : divergence.order().reversed()) {
            for (Edge edge : block.exits()) alive.addAll(edge.arguments());
            for (Node node : block.nodes().reversed()) {
                alive.remove(node);
                Collections.addAll(alive, node.operands());
                int registers = 0;
                for (Node value : alive) {
                    boolean vector = divergence.of(value) == Divergence.Spread.VARYING
                            && !value.type().isBool();
                    registers += !vector ? 0 : value.type().isWide() ? 2 : 1;
                }
                if (loops.all().isEmpty() || loops.of(block) != null) most = Math.max(most, registers);
            }
            block.parameters().forEach(alive::remove);
        }
        return most;
    }
}
