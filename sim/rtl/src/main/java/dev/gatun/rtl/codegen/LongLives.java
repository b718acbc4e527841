package dev.gatun.rtl.codegen;

import dev.gatun.rtl.graph.Node;
import java.util.HashMap;
import java.util.Map;

/**
 * Marks the values that are used many branches after they are computed, to be kept in variables. They would be spilled anyway, and
 * the register allocator's work grows with the number of values times the blocks that they live through.
 */
final class LongLives {
    private static final int MAX_BRANCHES = 24;

    private record Birth(Item item, int branches) {}

    private final Map<Node, Birth> births = new HashMap<>();
    private int branches;

    private LongLives() {}

    static void mark(Region top) {
        new LongLives().walk(top);
    }

    private void walk(Region region) {
        for (Item item : region.code) {
            for (Node operand : item.operands()) {
                Birth birth = births.get(operand);
                if (birth != null && branches - birth.branches > MAX_BRANCHES) birth.item.kept = true;
            }
            if (!item.arms().isEmpty()) branches++;
            for (Region arm : item.arms()) walk(arm);
            Node value = item.kind == Item.Kind.COMPUTE ? item.node : item.result;
            if (value != null) births.put(value, new Birth(item, branches));
        }
    }
}
