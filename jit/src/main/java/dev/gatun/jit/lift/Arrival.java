package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Block;
import dev.gatun.jit.ir.Builder;
import dev.gatun.jit.ir.Node;
import dev.gatun.jit.ir.Position;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Control at the open end of a block, with the state that it has there. */
record Arrival(Block block, Frame frame, Heap heap) {

    /** Code that runs where a reference points to one of some targets, and may give a value. */
    interface Case {
        @Nullable
        Value lift(Value.Ref narrowed);
    }

    /** The end of a call or of a {@link Case}, at the lifter's current point. */
    static Arrival with(Lifter lifter, @Nullable Value result) {
        Frame frame = new Frame(0);
        if (result != null) frame.push(result);
        return new Arrival(lifter.builder().block(), frame, lifter.heap().copy());
    }

    /** What a place holds, or null if its object has not been made on the way here. */
    @Nullable
    Value at(LoopHeader.Place place) {
        Target object = place.object();
        if (object == null) return frame.find(place.index());
        return heap.has(object) ? heap.fields(object).get(place.index()) : null;
    }

    void set(LoopHeader.Place place, Value value) {
        Target object = place.object();
        if (object == null) frame.set(place.index(), value);
        else heap.set(object, place.index(), value);
    }

    /** Merges the ends of a call, and returns its result. Throws {@link Lifter.DeadEnd} if there are none. */
    static @Nullable Value result(Lifter lifter, @Nullable CallPath path, List<Arrival> ends) {
        if (ends.isEmpty()) throw new Lifter.DeadEnd();
        Frame merged = merge(lifter, path, ends);
        return merged.size() == 0 ? null : merged.pop();
    }

    /** Branches to one copy of the code for each group of a reference's targets, and joins them again. */
    static @Nullable Value split(Lifter lifter, Value.Ref ref, Value.Ref.PerTarget<Object> group, Case code) {
        return split(lifter, null, ref, group, code);
    }

    /** The same, with a path of its own for the join, at which like objects are then unified. */
    static @Nullable Value split(
            Lifter lifter, @Nullable CallPath path, Value.Ref ref, Value.Ref.PerTarget<Object> group, Case code) {
        Builder b = lifter.builder();
        Map<Object, List<Target>> groups = new LinkedHashMap<>();
        for (Target target : ref.targets())
            groups.computeIfAbsent(group.of(target), _ -> new ArrayList<>()).add(target);
        if (groups.size() == 1) return code.lift(ref);
        Heap before = lifter.heap();
        Position position = lifter.position();
        List<Arrival> ends = new ArrayList<>();
        int left = groups.size();
        for (List<Target> targets : groups.values()) {
            Block others = --left > 0 ? b.fork(ref.isAny(b, targets::contains)) : null;
            lifter.setHeap(before.copy());
            try {
                ends.add(with(lifter, code.lift(ref.narrowed(b, targets))));
            } catch (Lifter.DeadEnd _) {
                // This case never ends, but another may.
            }
            lifter.at(position);
            if (others != null) b.moveTo(others);
        }
        return result(lifter, path, ends);
    }

    /** Makes several arrivals one, with a parameter for each place at which they differ, and moves the lifter there. */
    static Frame merge(Lifter lifter, @Nullable CallPath path, List<Arrival> arrivals) {
        Builder b = lifter.builder();
        Frame frame = arrivals.getFirst().frame();
        if (arrivals.size() == 1) {
            b.moveTo(arrivals.getFirst().block());
            lifter.setHeap(arrivals.getFirst().heap());
            return frame;
        }
        if (path != null) lifter.unifier().join(path, arrivals);
        b.moveTo(b.function().newBlock());
        Heap heap = new Heap();
        for (Arrival arrival : arrivals) {
            arrival.block().jump(b.block());
            for (Target target : arrival.heap().targets())
                heap.put(target, arrival.heap().fields(target));
        }
        for (int place = 0; place < frame.size(); place++) {
            if (frame.find(place) == null) continue;
            List<@Nullable Value> values = new ArrayList<>();
            for (Arrival arrival : arrivals) values.add(arrival.frame().get(place));
            frame.set(place, merge(b, arrivals, frame.get(place), values));
        }
        for (Target target : heap.targets()) {
            if (agree(arrivals, target)) continue;
            List<Value> fields = new ArrayList<>(heap.fields(target));
            for (int k = 0; k < fields.size(); k++) {
                List<@Nullable Value> values = new ArrayList<>();
                for (Arrival arrival : arrivals)
                    values.add(
                            arrival.heap().has(target)
                                    ? arrival.heap().fields(target).get(k)
                                    : null);
                fields.set(k, merge(b, arrivals, fields.get(k), values));
            }
            heap.put(target, fields);
        }
        lifter.setHeap(heap);
        return frame;
    }

    /** Whether all have an object, and none has written to it since they parted. */
    @SuppressWarnings("ReferenceEquality") // A write makes a new list.
    static boolean agree(List<Arrival> arrivals, Target object) {
        for (Arrival arrival : arrivals) {
            if (!arrival.heap.has(object)
                    || arrival.heap.fields(object) != arrivals.getFirst().heap.fields(object)) return false;
        }
        return true;
    }

    /** A value is null where the arrival has not made its object, so that anything will do. */
    private static Value merge(Builder b, List<Arrival> arrivals, Value one, List<@Nullable Value> values) {
        Node own = one.carrier();
        if (own == null) return one;
        boolean same = true;
        List<Target> targets = List.of();
        for (Value value : values) {
            same &= value == null ? own.block() == null : value.isSameAs(one);
            if (value != null) targets = Value.Ref.union(targets, value.targets());
        }
        if (same) return one;
        Block join = b.block();
        for (int k = 0; k < values.size(); k++) {
            Value value = values.get(k);
            b.moveTo(arrivals.get(k).block());
            b.block().exit(0).add(value == null ? b.constant(own.type(), 0) : value.carrierAmong(b, targets));
        }
        b.moveTo(join);
        return Value.of(join.addParameter(own.type()), targets);
    }
}
