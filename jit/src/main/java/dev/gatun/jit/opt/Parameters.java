package dev.gatun.jit.opt;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parameter is trivial if every edge passes it the same value, or the parameter itself. */
final class Parameters {
    private Parameters() {}

    /** Replaces the parameters that are trivial along the {@code live} edges, and takes them off {@code all} edges. */
    static boolean removeTrivial(Block block, List<Edge> live, List<Edge> all) {
        boolean removed = false;
        for (int k = block.parameters().size() - 1; k >= 0; k--) {
            Node only = onlyArgument(block, k, live);
            if (only != null) {
                block.parameters().get(k).replaceWith(only);
                block.removeParameter(k, all);
                removed = true;
            }
        }
        return removed;
    }

    static boolean anyTrivial(Block block, List<Edge> edges) {
        for (int k = 0; k < block.parameters().size(); k++) {
            if (onlyArgument(block, k, edges) != null) return true;
        }
        return false;
    }

    private static @Nullable Node onlyArgument(Block block, int k, List<Edge> edges) {
        Node only = null;
        for (Edge edge : edges) {
            Node argument = edge.argument(k);
            if (argument == block.parameters().get(k)) continue;
            if (only != null && only != argument) return null;
            only = argument;
        }
        return only;
    }
}
