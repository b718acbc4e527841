package dev.gatun.jit.lift;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.List;

/** The fields of the local objects that may exist at one point of an item. Every call and branch copies it, so a copy shares its array. */
final class Heap {
    private record Entry(Target target, FieldValues fields) {}

    /** By tag. It is never written once it is here. */
    private Entry[] entries = {};

    Heap copy() {
        Heap copy = new Heap();
        copy.entries = entries;
        return copy;
    }

    List<Target> targets() {
        List<Target> targets = new ArrayList<>(entries.length);
        for (Entry entry : entries) targets.add(entry.target);
        return targets;
    }

    boolean has(Target target) {
        return find(target) >= 0;
    }

    List<Value> fields(Target target) {
        return entries[find(target)].fields;
    }

    void put(Target target, List<Value> fields) {
        int found = find(target);
        int place = found < 0 ? ~found : found;
        Entry[] changed = Arrays.copyOf(entries, entries.length + (found < 0 ? 1 : 0));
        if (found < 0) System.arraycopy(entries, place, changed, place + 1, entries.length - place);
        changed[place] = new Entry(target, FieldValues.of(fields));
        entries = changed;
    }

    void set(Target target, int field, Value value) {
        put(target, entries[find(target)].fields.with(field, value));
    }

    /** Forgets the objects that were made since {@code before}, and that neither the roots nor an older object lead to. */
    @SuppressWarnings(
            "ReferenceEquality") // An older object can lead to a newer one only if it has another entry by now.
    void collect(Heap before, Collection<Target> roots) {
        if (entries.length == before.entries.length) return;
        boolean[] kept = new boolean[entries.length];
        Deque<Target> pending = new ArrayDeque<>(roots);
        for (int k = 0, old = 0; k < entries.length; k++) {
            while (old < before.entries.length && before.entries[old].target.tag < entries[k].target.tag) old++;
            kept[k] = old < before.entries.length && before.entries[old].target == entries[k].target;
            if (kept[k] && before.entries[old] != entries[k]) follow(entries[k], pending);
        }
        while (!pending.isEmpty()) {
            int place = find(pending.pop());
            if (place < 0 || kept[place]) continue;
            kept[place] = true;
            follow(entries[place], pending);
        }
        Entry[] live = new Entry[entries.length];
        int count = 0;
        for (int k = 0; k < entries.length; k++) {
            if (kept[k]) live[count++] = entries[k];
        }
        entries = Arrays.copyOf(live, count);
    }

    private static void follow(Entry entry, Deque<Target> pending) {
        for (Value field : entry.fields) pending.addAll(field.targets());
    }

    /** The target's place, or the complement of the place that it would take. */
    private int find(Target target) {
        int low = 0;
        int high = entries.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int tag = entries[middle].target.tag;
            if (tag == target.tag) return middle;
            if (tag < target.tag) low = middle + 1;
            else high = middle;
        }
        return ~low;
    }
}
