package dev.gatun.jit.ptx;

import dev.gatun.jit.flow.Flow;
import dev.gatun.jit.flow.Loops;
import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import org.jspecify.annotations.Nullable;

/**
 * Puts off the barrier that follows the clearing of shared memory, so that a group's first loads need not wait for its last warp
 * to start.
 *
 * <p>It moves to the last <em>cut</em> before anything that uses shared memory, meets other items or may end one. A cut is a
 * block outside all loops that no edge passes over, so each thread runs it once. Only shared memory is used before the barrier, so
 * it orders nothing else.
 *
 * @param barrier the barrier to leave out
 * @param block the block that gets it
 * @param before the node that it precedes, or null for the block's end
 */
record Clearing(Node barrier, Block block, @Nullable Node before) {
    /** Returns null for a function that clears nothing. Its blocks must be in reverse postorder. */
    static @Nullable Clearing of(Function function) {
        if (function.sharedBytes() == 0 || Boolean.getBoolean("nosink")) return null;
        Flow flow = new Flow(function);
        Loops loops = new Loops(flow);
        Clearing found = null;
        int furthest = 0;
        for (Block block : flow.order()) {
            boolean cut = furthest <= flow.rank(block) && loops.of(block) == null;
            for (Node node : block.nodes()) {
                if (found != null && needsIt(node)) return cut ? new Clearing(found.barrier, block, node) : found;
                if (found == null && accesses(node) && node.region() != Region.SHARED) return null;
                if (node.op() != Op.BARRIER) continue;
                if (!cut) return null;
                found = new Clearing(node, block, null);
            }
            if (found != null && cut) found = new Clearing(found.barrier, block, null);
            if (found != null && block.exits().isEmpty()) return found;
            for (Edge edge : block.exits()) furthest = Math.max(furthest, flow.rank(edge.target()));
        }
        return found;
    }

    private static boolean accesses(Node node) {
        return node.op() == Op.LOAD || node.op() == Op.STORE || node.op() == Op.ATOMIC;
    }

    private static boolean needsIt(Node node) {
        if (accesses(node)) return node.region() == Region.SHARED;
        return switch (node.op()) {
            case BARRIER, COPY, PRODUCT, CHECK, FAULTED -> true;
            default -> node.op().isCollective();
        };
    }
}
