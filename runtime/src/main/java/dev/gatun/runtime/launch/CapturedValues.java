package dev.gatun.runtime.launch;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the arrays of a kernel that cannot be lifted, as far as reflection shows them: those in the fields of the
 * kernel object itself, which for a lambda are the values that it captures.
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
        for (Field field : FIELDS.get(body.getClass())) {
            Object value;
            try {
                value = field.get(body);
            } catch (IllegalAccessException e) {
                throw new LinkageError(field + " was made accessible", e);
            }
            if (value == null) {
                continue;
            }
            Allocation allocation = types.allocationOf(value);
            if (allocation != null) {
                claims.hold(allocation, device, "a captured array");
            } else if (value.getClass().isArray()
                    && value.getClass().getComponentType().isPrimitive()) {
                claims.willWrite(value);
            }
        }
    }
}
