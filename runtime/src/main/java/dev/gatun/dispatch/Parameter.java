package dev.gatun.dispatch;

import org.jspecify.annotations.Nullable;

/**
 * One of an operation's parameters.
 *
 * @param kind null for a value that is not an array
 */
record Parameter(Class<?> type, @Nullable ArrayKind kind, boolean read, boolean written) {
    static Parameter ofArray(Class<?> type, boolean read, boolean written) {
        return new Parameter(type, ArrayKind.of(type), read, written);
    }

    boolean accepts(Object value) {
        return type.isInstance(value) || (kind != null && kind.javaType.isInstance(value));
    }

    @Override
    public String toString() {
        return kind == null ? type.getSimpleName() : kind.javaType.getSimpleName() + " or " + type.getSimpleName();
    }
}
