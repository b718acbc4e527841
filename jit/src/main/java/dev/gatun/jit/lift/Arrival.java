package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Control at the open end of a block, with the state that it has there. */
record Arrival(Block block, Frame frame) {

    /** Makes several arrivals one, with a parameter for each place at which they differ, and moves the builder there. */
    static Frame merge(Builder b, List<Arrival> arrivals) {
        Frame merged = arrivals.getFirst().frame();
        if (arrivals.size() == 1) {
            b.moveTo(arrivals.getFirst().block());
            return merged;
        }
        Block join = b.function().newBlock();
        for (Arrival arrival : arrivals) arrival.block().jump(join);
        for (int place = 0; place < merged.size(); place++) {
            if (merged.find(place) != null) merged.set(place, merge(join, arrivals, place));
        }
        b.moveTo(join);
        return merged;
    }

    private static Value merge(Block join, List<Arrival> arrivals, int place) {
        Value first = arrivals.getFirst().frame().get(place);
        boolean same = true;
        boolean liftable = true;
        List<Target> targets = List.of();
        for (Arrival arrival : arrivals) {
            Value value = arrival.frame().get(place);
            same &= value.equals(first);
            liftable &= nodeOf(value) != null;
            if (value instanceof Value.Ref ref) targets = Value.Ref.union(targets, ref.targets());
        }
        if (same) return first;
        if (!liftable) return Value.Special.MIXED;
        for (Arrival arrival : arrivals) {
            arrival.block()
                    .exit(0)
                    .add(Objects.requireNonNull(nodeOf(arrival.frame().get(place))));
        }
        Node parameter = join.addParameter(Objects.requireNonNull(nodeOf(first)).type());
        return first instanceof Value.Ref ? new Value.Ref(parameter, targets) : new Value.Scalar(parameter);
    }

    /** The node that stands for a value in an item, if one does. */
    static @Nullable Node nodeOf(Value value) {
        if (value instanceof Value.Scalar scalar) return scalar.node();
        return value instanceof Value.Ref ref ? ref.tag() : null;
    }

    /** Whether merging with another arrival would keep all that the host needs to build an exception. */
    boolean defersLike(Arrival other) {
        if (!frame.deferred().equals(other.frame.deferred())) return false;
        for (int place = 0; place < frame.size(); place++) {
            Value own = frame.find(place);
            Value theirs = other.frame.find(place);
            if (!Objects.equals(own, theirs) && (own instanceof Value.Deferred || theirs instanceof Value.Deferred))
                return false;
        }
        return true;
    }
}
