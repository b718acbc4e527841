package dev.gatun.runtime.launch;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the arrays of a kernel that cannot be lifted, as far as reflection shows them: those in the fields of the
 * kernel object itself, which for a lambda are the values that it captures, and those in its arrays of arrays.
 */
final class CapturedValues {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())
                            && !field.getType().isPrimitive()
                            && field.trySetAccessible()) {
                        fields.add(field);
                    }
                }
            }
            return fields;
        }
    };

    private CapturedValues() {}

    /** Without the code to tell, every Java array counts as written. */
    static void claim(Object body, Claims claims, Inventory device, ApiTypes types) {
        List<Object> pending = new ArrayList<>();
        for (Field field : FIELDS.get(body.getClass())) {
            Object value;
            try {
                value = field.get(body);
            } catch (IllegalAccessException e) {
                throw new LinkageError(field + " was made accessible", e);
            }
            if (value != null) {
                pending.add(value);
            }
        }
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        while (!pending.isEmpty()) {
            Object value = pending.removeLast();
            Allocation allocation = types.allocationOf(value);
            if (allocation != null) {
                claims.hold(allocation, device, "a captured array");
                MemorySegment wrapped = allocation.wrapped();
                if (wrapped != null) {
                    claims.use(wrapped, true);
                }
            } else if (value instanceof MemorySegment segment) {
                claims.use(segment, true);
            } else if (value instanceof Object[] elements) {
                if (seen.add(elements)) {
                    addArrays(elements, pending);
                }
            } else if (value.getClass().isArray()) {
                claims.willWrite(value);
            }
        }
    }

    private static void addArrays(@Nullable Object[] elements, List<Object> pending) {
        for (Object element : elements) {
            if (element != null && element.getClass().isArray()) {
                pending.add(element);
            }
        }
    }
}
