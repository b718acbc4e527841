package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Builder;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes one target of the like immutable objects that a reference may point to where paths join. The join then has a
 * parameter for each field, as code written with bare numbers would, and not the fields of every object and a choice
 * among them at each use.
 *
 * <p>The unified object is a copy. A kernel that could tell, by comparing it with {@code ==} or by still constructing the
 * original, is refused, and the {@link Lifter} then starts again without unifying.
 */
final class Unifier {
    /** How many objects deep a join copies. */
    static final int MOST_DEPTH = 4;

    private final Lifter lifter;
    private final boolean enabled;
    private boolean used;

    Unifier(Lifter lifter, boolean enabled) {
        this.lifter = lifter;
        this.enabled = enabled;
    }

    /** Whether anything was unified, so that a refusal may be due to that. */
    boolean wasUsed() {
        return used;
    }

    /** The layout that a copy of the target would have, or null if it is not to be copied. */
    @Nullable
    Layout layoutOf(Target target) {
        if (!enabled) return null;
        Layout layout = target.layout();
        if (layout instanceof Layout.Hosted || layout instanceof Layout.Stored) return null;
        if (layout != null) return layout.isMutable() ? null : layout;
        if (target.kind != Target.Kind.CAPTURED || !target.type().isRecord()) return null;
        Layout.Instance record = Layout.Instance.of(target.type());
        for (Field field : record.fields()) {
            if (!field.getType().isPrimitive()) return null;
        }
        return record;
    }

    /** The fields of whichever of some targets, all with the copy's layout, the reference points to. */
    List<Value> copy(Value.Ref ref, List<Target> originals, Target copy) {
        if (layoutOf(copy) != null && copy.kind == Target.Kind.LOCAL) {
            used = true;
            copy.unified = true;
            for (Target original : originals) original.copied = true;
        }
        Builder b = lifter.builder();
        Value.Ref narrowed = ref.narrowed(b, originals);
        List<Value> fields = new ArrayList<>();
        for (int k = 0; k < fieldsOf(originals.getFirst()).size(); k++) {
            int field = k;
            fields.add(narrowed.chooseValue(b, target -> fieldsOf(target).get(field)));
        }
        return fields;
    }

    private List<Value> fieldsOf(Target target) {
        if (target.layout() != null) return lifter.heap().fields(target);
        List<Value> fields = new ArrayList<>();
        for (Field field : Layout.Instance.of(target.type()).fields())
            fields.add(lifter.captures().field(target, field));
        return fields;
    }

    /** Changes the frames and heaps of the arrivals at a join, whose blocks are still open. */
    void join(CallPath path, List<Arrival> arrivals) {
        if (!enabled) return;
        Set<Target> objects = new LinkedHashSet<>();
        for (Arrival arrival : arrivals) objects.addAll(arrival.heap().targets());
        Frame first = arrivals.getFirst().frame();
        for (int k = 0; k < first.size(); k++) {
            if (first.find(k) instanceof Value.Ref) unify(path, arrivals, new LoopHeader.Place(null, k), 0);
        }
        for (Target object : objects) {
            if (!Arrival.agree(arrivals, object)
                    && Objects.requireNonNull(object.layout()).isMutable()) unifyFields(path, arrivals, object, 0);
        }
    }

    private void unifyFields(CallPath path, List<Arrival> arrivals, Target object, int depth) {
        for (Arrival arrival : arrivals) {
            if (!arrival.heap().has(object)) continue;
            List<Value> fields = arrival.heap().fields(object);
            for (int k = 0; k < fields.size(); k++) {
                if (fields.get(k) instanceof Value.Ref) unify(path, arrivals, new LoopHeader.Place(object, k), depth);
            }
            return;
        }
    }

    private void unify(CallPath path, List<Arrival> arrivals, LoopHeader.Place place, int depth) {
        Value previous = null;
        boolean differ = false;
        for (Arrival arrival : arrivals) {
            Value value = arrival.at(place);
            if (value == null) continue;
            differ |= previous != null && !value.isSameAs(previous);
            previous = value;
        }
        if (!differ || depth == MOST_DEPTH) return;
        Map<Layout, Set<Target>> groups = new LinkedHashMap<>();
        for (Arrival arrival : arrivals) {
            Value value = arrival.at(place);
            if (value == null) continue;

            for (Target target : value.targets()) {
                Layout layout = layoutOf(target);
                if (layout != null)
                    groups.computeIfAbsent(layout, _ -> new HashSet<>()).add(target);
            }
        }

        groups.forEach((layout, group) -> {
            if (group.size() == 1) return;
            Target copy = path.through(place).target(layout, lifter.captures());
            copy.stores = place.object() == null ? 0 : 1;
            for (Arrival arrival : arrivals) {
                if (arrival.at(place) instanceof Value.Ref ref) replace(arrival, place, ref, group, copy);
            }
            unifyFields(path, arrivals, copy, depth + 1);
        });
    }

    private void replace(Arrival arrival, LoopHeader.Place place, Value.Ref ref, Set<Target> group, Target copy) {
        List<Target> originals = new ArrayList<>(ref.targets());
        originals.retainAll(group);
        if (originals.isEmpty()) return;
        lifter.builder().moveTo(arrival.block());
        lifter.setHeap(arrival.heap());
        arrival.heap().put(copy, copy(ref, originals, copy));
        arrival.set(place, ref.renamed(lifter.builder(), target -> group.contains(target) ? copy : target));
    }
}
