package dev.gatun.jit.lift;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** The fields of the local objects that may exist at one point of an item. */
final class Heap {
    private final TreeMap<Target, List<Value>> objects = new TreeMap<>(Comparator.comparingInt(target -> target.tag));

    Heap copy() {
        Heap copy = new Heap();
        copy.objects.putAll(objects);
        return copy;
    }

    Set<Target> targets() {
        return objects.keySet();
    }

    boolean has(Target target) {
        return objects.containsKey(target);
    }

    List<Value> fields(Target target) {
        return Objects.requireNonNull(objects.get(target));
    }

    void put(Target target, List<Value> fields) {
        objects.put(target, List.copyOf(fields));
    }

    void set(Target target, int field, Value value) {
        List<Value> fields = new ArrayList<>(fields(target));
        fields.set(field, value);
        objects.put(target, fields);
    }

    /** Forgets the objects that were made since {@code before}, and that neither the roots nor an older object lead to. */
    void collect(Heap before, Collection<Target> roots) {
        if (objects.size() == before.objects.size()) return;
        Set<Target> reached = new HashSet<>();
        Deque<Target> pending = new ArrayDeque<>(before.targets());
        pending.addAll(roots);
        while (!pending.isEmpty()) {
            Target target = pending.pop();
            if (!has(target) || !reached.add(target)) continue;
            for (Value field : fields(target)) pending.addAll(field.targets());
        }
        objects.keySet().retainAll(reached);
    }
}
