package dev.gatun.jit.ptx;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Region;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds the accesses of a block that one instruction can make: two or four to neighbouring elements that start at a
 * multiple of their count. Shared arrays start at a multiple of 16, and others do unless they are slices.
 */
final class Neighbours {
    private static final int MOST_BYTES = 16;

    private final Map<Node, List<Node>> led = new HashMap<>();
    private final Set<Node> merged = new HashSet<>();

    private final boolean globalsAligned;

    Neighbours(Block block, boolean globalsAligned) {
        this.globalsAligned = globalsAligned;
        List<Node> window = new ArrayList<>();
        for (Node node : block.nodes()) {
            if (node.op().isPure()) continue;
            // Loads may pass each other. Stores may not, unless they are known to be to different elements.
            if (!window.isEmpty()
                    && (node.op() != window.getFirst().op() || (node.op() == Op.STORE && !isApart(window, node)))) {
                merge(window);
            }
            if (node.op() == Op.LOAD || node.op() == Op.STORE) window.add(node);
        }
        merge(window);
    }

    /** The accesses to make in place of this one, by address. There are none if another makes this one too. */
    List<Node> at(Node access) {
        return led.getOrDefault(access, merged.contains(access) ? List.of() : List.of(access));
    }

    /** Adds the slots of the addresses whose alignment this relies on. */
    void addSlots(BitSet slots) {
        for (Node access : led.keySet()) {
            if (access.region() == Region.GLOBAL)
                slots.set((int) access.operand(0).immediate());
        }
    }

    private static boolean isApart(List<Node> stores, Node store) {
        for (Node earlier : stores) {
            if (!row(earlier).equals(row(store)) || offset(earlier) == offset(store)) return false;
        }
        return true;
    }

    private static List<Object> row(Node access) {
        return List.of(
                access.operand(0),
                access.region(),
                access.element(),
                access.operand(1).withoutOffset());
    }

    private static long offset(Node access) {
        return access.operand(1).offset();
    }

    private void merge(List<Node> window) {
        Map<List<Object>, Map<Long, Node>> rows = new HashMap<>();
        for (Node access : window)
            rows.computeIfAbsent(row(access), _ -> new HashMap<>()).put(offset(access), access);
        // Loads are made where the first was, and stores where the last was.
        for (Node access : window.isEmpty() || window.getFirst().op() == Op.LOAD ? window : window.reversed()) {
            boolean aligned = access.region() == Region.SHARED
                    || (globalsAligned && access.operand(0).op() == Op.ADDRESS);
            if (!aligned || merged.contains(access)) continue;
            Map<Long, Node> row = Objects.requireNonNull(rows.get(row(access)));
            int most = 1 << Math.min(2, access.operand(1).withoutOffset().lowZeros());
            for (int count = Math.min(most, MOST_BYTES / access.element().bytes()); count > 1; count /= 2) {
                List<Node> run = new ArrayList<>();
                for (int k = 0; k < count; k++) {
                    Node neighbour = row.get((offset(access) & -count) + k);
                    if (neighbour != null && !merged.contains(neighbour)) run.add(neighbour);
                }
                if (run.size() < count || !run.contains(access)) continue;
                led.put(access, run);
                merged.addAll(run);
                break;
            }
        }
        window.clear();
    }
}
