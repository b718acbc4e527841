package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Op;
import dev.gatun.jit.ir.Position;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the local arrays that are better off in memory. In registers, an index that is not constant chooses among all
 * elements. That costs nothing once its loop is unrolled, so only the optimised code tells where such choices remain.
 */
public final class IndexedArrays {
    /** A choice among this many costs about as much as an access to memory. */
    private static final int FEW_ELEMENTS = 8;

    /** The arrays to make in memory. Like all arrays here, they are known by {@link #origin}. */
    private final Set<Object> inMemory;

    private final Map<Target, Object> origins = new HashMap<>();
    /** The arrays that each instruction indexes. An instruction's nodes and their copies share one position. */
    private final IdentityHashMap<Position, Set<Object>> indexed = new IdentityHashMap<>();

    IndexedArrays(Set<Object> inMemory) {
        this.inMemory = inMemory;
    }

    /** The arrays among whose elements the function still chooses, for the next lift of its kernel. */
    public Set<Object> stillChosenFrom(Function optimised) {
        if (indexed.isEmpty()) return Set.of();
        IdentityHashMap<Position, Integer> comparisons = new IdentityHashMap<>();
        Set<Object> found = new HashSet<>();
        for (Block block : optimised.blocks()) {
            for (Node node : block.nodes()) {
                Set<Object> arrays = node.op() == Op.EQ ? indexed.get(node.position()) : null;
                if (arrays != null && comparisons.merge(node.position(), 1, Integer::sum) >= FEW_ELEMENTS)
                    found.addAll(arrays);
            }
        }
        return found;
    }

    boolean belongsInMemory(@Nullable Position position, Class<?> type, int length) {
        return !inMemory.isEmpty() && position != null && inMemory.contains(origin(position, type, length));
    }

    void noteMade(Target array, @Nullable Position position, int length) {
        if (position != null
                && length > FEW_ELEMENTS
                && array.type().getComponentType().isPrimitive()) {
            origins.put(array, origin(position, array.type(), length));
        }
    }

    void noteIndexed(Target array, @Nullable Position position) {
        Object origin = origins.get(array);
        if (origin != null && position != null)
            indexed.computeIfAbsent(position, _ -> new HashSet<>()).add(origin);
    }

    /** Lets go of the lifter's targets, which would keep captured objects alive. */
    void forgetTargets() {
        origins.clear();
    }

    private static Object origin(Position position, Class<?> type, int length) {
        return List.of(position.frames(), type, length);
    }
}
