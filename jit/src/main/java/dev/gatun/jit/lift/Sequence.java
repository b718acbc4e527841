package dev.gatun.jit.lift;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The references that a kernel may find by one path from a captured array: its elements, one field of each of those, and
 * so on. A launch numbers them, and gives the kernel what it reads of them as {@link Column}s. A field's sequence has an
 * entry for each entry of its parent, so a nested object has its owner's number, and reaching it costs nothing.
 *
 * <p>A path that may come back to a class, as in a list or a tree, would have no end. Its entries <em>refer</em> to a
 * <em>register</em> instead: a sequence that has each object of one class once.
 */
final class Sequence {
    /** The class that stands for a null entry. */
    static final Class<?> NULL = Void.class;

    /** The place among the sequences of a {@link PackingPlan}. */
    final int place;

    final String name;
    final @Nullable Sequence parent;
    /** The class of the parent's entries that lead here. */
    final @Nullable Class<?> owner;
    /** The field that leads here, or null for the elements of arrays. */
    final @Nullable Field field;

    final boolean refers;
    /** The classes that the code provides for. A launch that meets another has a different shape. */
    final List<Class<?>> classes = new ArrayList<>();
    /** The classes of primitive arrays whose elements the code uses, and whether it writes them. */
    final Map<Class<?>, Boolean> rows = new HashMap<>();

    /** For the elements of a captured array, where that is in the launch's table of objects. */
    int root = -1;
    /** The slot of the least length among the Java arrays here, which the greatest follows. */
    int lengthSlots = -1;

    /** The elements of a captured array, or a register. */
    Sequence(int place, String name) {
        this.place = place;
        this.name = name;
        this.parent = null;
        this.owner = null;
        this.field = null;
        this.refers = false;
    }

    Sequence(int place, Sequence parent, Class<?> owner, @Nullable Field field) {
        this.place = place;
        this.name = parent.name + (field == null ? "[]" : "." + field.getName());
        this.parent = parent;
        this.owner = owner;
        this.field = field;
        Class<?> declared = field == null ? owner.getComponentType() : field.getType();
        boolean returns = false;
        for (Sequence step = this; step != null && step.owner != null; step = step.parent)
            returns |= declared.isAssignableFrom(step.owner);
        this.refers = returns;
    }
}
