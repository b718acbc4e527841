package dev.gatun.x86.simd;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Edge;
import dev.gatun.jit.ir.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The lanes that wait at later blocks while others run: for each such block, by its place in the order, their mask and
 * the values that they bring for its parameters.
 */
final class Waiting {
    /**
     * The lanes at one block.
     *
     * @param values the mask, and then a value for each parameter
     * @param certain whether the mask is known to have a lane
     */
    record Party(List<Node> values, boolean certain) {
        Node mask() {
            return values.getFirst();
        }
    }

    /** Control at the open end of a block, with the lanes that wait then. */
    record Arrival(Block block, Waiting waiting) {}

    private final TreeMap<Integer, Party> parties = new TreeMap<>();

    Waiting copy() {
        Waiting copy = new Waiting();
        copy.parties.putAll(parties);
        return copy;
    }

    boolean isEmpty() {
        return parties.isEmpty();
    }

    /** The place that runs next. */
    int first() {
        return parties.firstKey();
    }

    @Nullable
    Party at(int place) {
        return parties.get(place);
    }

    Party remove(int place) {
        return Objects.requireNonNull(parties.remove(place));
    }

    void put(int place, Party party) {
        parties.put(place, party);
    }

    /** Joins control, with a parameter for each value on which the arrivals differ, and moves the builder there. */
    static Waiting merge(Builder b, List<Arrival> arrivals) {
        Block join = b.function().newBlock();
        b.moveTo(join);
        Waiting merged = new Waiting();
        List<Edge> edges = new ArrayList<>();
        for (Arrival arrival : arrivals) {
            edges.add(arrival.block().jump(join));
            merged.parties.putAll(arrival.waiting().parties);
        }
        for (Map.Entry<Integer, Party> entry : merged.parties.entrySet()) {
            List<Party> brought = new ArrayList<>();
            for (Arrival arrival : arrivals) {
                Party party = arrival.waiting().at(entry.getKey());
                brought.add(party != null ? party : nobody(b, entry.getValue().values()));
            }
            entry.setValue(merge(join, edges, brought));
        }
        return merged;
    }

    private static Party merge(Block join, List<Edge> edges, List<Party> brought) {
        List<Node> values = new ArrayList<>(brought.getFirst().values());
        boolean certain = true;
        for (Party party : brought) certain &= party.certain();
        for (int k = 0; k < values.size(); k++) {
            boolean same = true;
            for (Party party : brought) same &= party.values().get(k) == values.get(k);
            if (same) continue;
            for (int n = 0; n < edges.size(); n++)
                edges.get(n).add(brought.get(n).values().get(k));
            values.set(k, join.addParameter(values.get(k).type()));
        }
        return new Party(values, certain);
    }

    /** An empty mask, and zeros of the same types as the given values. */
    private static Party nobody(Builder b, List<Node> like) {
        List<Node> zeros = new ArrayList<>();
        for (Node value : like) zeros.add(b.constant(value.type(), 0));
        return new Party(zeros, false);
    }
}
