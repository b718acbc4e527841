package dev.gatun.jit.lift;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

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

    /** Forgets the objects that a call has made and that neither its result nor an older object leads to. */
    void collect(Heap before, @Nullable Value result) {
        if (objects.size() == before.objects.size()) return;
        Set<Target> reached = new HashSet<>();
        Deque<Target> pending = new ArrayDeque<>(before.targets());
        if (result != null) pending.addAll(result.targets());
        while (!pending.isEmpty()) {
            Target target = pending.pop();
            if (!has(target) || !reached.add(target)) continue;
            for (Value field : fields(target)) pending.addAll(field.targets());
        }
        objects.keySet().retainAll(reached);
    }
}
