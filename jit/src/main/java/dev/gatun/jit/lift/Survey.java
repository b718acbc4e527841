package dev.gatun.jit.lift;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The objects that fill the sequences of a plan, as they are at one time. */
final class Survey {
    /** The entry of a field's sequence where the parent's entry is not of the class that has the field. */
    static final Object ABSENT = new Object();

    private static final class Entries {
        final ArrayList<@Nullable Object> objects = new ArrayList<>();
        /** For a register each object's number, and for the elements of arrays where each array starts. */
        final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>(2);
        /** How many of the parent's entries have been followed, and how many of these have been classified. */
        int followed;

        int classified;
    }

    private final PackingPlan plan;
    private final List<Entries> entries = new ArrayList<>();

    Survey(PackingPlan plan) {
        this.plan = plan;
    }

    List<@Nullable Object> of(Sequence sequence) {
        return entries(sequence).objects;
    }

    /** An object's number in a register, or where an array starts in the sequence of its elements. */
    int number(Sequence sequence, Object object) {
        return Objects.requireNonNull(entries(sequence).numbers.get(object));
    }

    /** Gives a sequence the elements of a captured array. */
    void start(Sequence root, Object array) {
        entries(root).objects.addAll(Arrays.asList((Object[]) array));
    }

    /**
     * Follows every path that has not been followed, and returns whether each entry has a class that its sequence knows.
     *
     * @param learn whether to add other classes to the plan, and not stop at the first
     */
    boolean complete(boolean learn) {
        boolean known = true;
        for (boolean grown = true; grown; ) {
            grown = false;
            for (int k = 0; k < plan.sequences.size(); k++) {
                Sequence sequence = plan.sequences.get(k);
                Entries own = entries(sequence);
                if (sequence.parent != null) follow(sequence, own, of(sequence.parent));
                grown |= own.classified < own.objects.size();
                known &= classify(sequence, own, learn);
                if (!known && !learn) return false;
            }
        }
        return known;
    }

    private void follow(Sequence sequence, Entries own, List<@Nullable Object> owners) {
        Field field = sequence.field;
        own.objects.ensureCapacity(owners.size());
        for (; own.followed < owners.size(); own.followed++) {
            Object owner = owners.get(own.followed);
            if (owner == null || ABSENT.equals(owner) || owner.getClass() != sequence.owner) {
                if (field != null) own.objects.add(ABSENT);
            } else if (field != null) {
                own.objects.add(Shape.object(field, owner));
            } else if (own.numbers.putIfAbsent(owner, own.objects.size()) == null) {
                own.objects.addAll(Arrays.asList((Object[]) owner));
            }
        }
    }

    private boolean classify(Sequence sequence, Entries own, boolean learn) {
        boolean known = true;
        Class<?> previous = null;
        for (; own.classified < own.objects.size(); own.classified++) {
            Object object = own.objects.get(own.classified);
            if (ABSENT.equals(object)) continue;
            Class<?> type = object == null ? Sequence.NULL : object.getClass();
            if (type != previous && !sequence.classes.contains(type)) {
                if (!learn) return false;
                sequence.classes.add(type);
                known = false;
            }
            previous = type;
            if (object == null || !sequence.refers) continue;
            Entries register = entries(plan.register(type));
            if (register.numbers.putIfAbsent(object, register.objects.size()) == null) register.objects.add(object);
        }
        return known;
    }

    private Entries entries(Sequence sequence) {
        while (entries.size() <= sequence.place) entries.add(new Entries());
        return entries.get(sequence.place);
    }
}
