package dev.gatun.jit.lift;

import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Region;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;

/** What kind of object a local target is, which says what its fields are. Equal layouts have like fields. */
sealed interface Layout {
    /** The object's class, or for a lambda or a call's result the most that is known of it. */
    Class<?> type();

    /** Whether a copy would behave differently from the object itself, identity apart. */
    default boolean isMutable() {
        return false;
    }

    /** An ordinary object, with the instance fields of its class and of those above it. */
    record Instance(Class<?> type, List<Field> fields) implements Layout {
        static Instance of(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> at = type; at != null; at = at.getSuperclass()) {
                for (Field field : at.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())) fields.add(field);
                }
            }
            return new Instance(type, fields);
        }

        @Override
        public boolean isMutable() {
            for (Field field : fields) {
                if (!Modifier.isFinal(field.getModifiers())) return true;
            }
            return false;
        }
    }

    /** An array, with a field for each element. */
    record Elements(Class<?> type, int length) implements Layout {
        @Override
        public boolean isMutable() {
            return true;
        }
    }

    /** An object that a captured array leads to. It has the fields that {@link PackedObjects} names, and not its own. */
    record Packed(Class<?> type, Sequence sequence) implements Layout {}

    /** A part of a captured segment, whose fields are its offset, its size, and whether it is read-only. */
    record Slice(Class<?> type, Target root) implements Layout {}
    /** An array of primitives in shared or private memory. Its fields are its address and its length. */
    record Stored(Class<?> type, Region region) implements Layout {
        Element element() {
            return Element.of(type.getComponentType());
        }

        @Override
        public boolean isMutable() {
            return true;
        }
    }

    /** A lambda, with a field for each value that it captured. {@code host} is the class whose code made it. */
    record Closure(Class<?> type, Handle implementation, Class<?> host) implements Layout {}

    /** A string builder, whose one field is the string that it holds. */
    record Text(Class<?> type) implements Layout {
        @Override
        public boolean isMutable() {
            return true;
        }
    }

    /**
     * What the host makes after a fault. The first field is null unless the item has since written an array that the action
     * may read, and the others are the operands.
     *
     * @param types the Java type of each operand
     */
    record Hosted(Class<?> type, Action action, List<Class<?>> types) implements Layout {}
}
