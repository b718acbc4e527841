package dev.gatun.runtime.image;

import java.util.HashSet;
import java.util.Set;

/**
 * What is known of a kernel's parameter beside its size. A driver and a cubin tell only that.
 *
 * @param kinds what it may be
 * @param type its type in C++ or PTX, or an empty string
 */
public record Parameter(int bytes, Set<Kind> kinds, String type) {
    /** The sorts of value that differ in meaning at the same size. */
    public enum Kind {
        INTEGER,
        FLOATING,
        POINTER,
        STRUCT
    }

    public static Parameter ofSize(int bytes) {
        return new Parameter(bytes, Set.of(Kind.values()), "");
    }

    /** This, with what a more exact source knows. Where they disagree, this stands. */
    public Parameter refined(Set<Kind> otherKinds, String otherType) {
        Set<Kind> both = new HashSet<>(kinds);
        both.retainAll(otherKinds);
        return both.isEmpty() ? this : new Parameter(bytes, Set.copyOf(both), otherType.isEmpty() ? type : otherType);
    }

    @Override
    public String toString() {
        String size = bytes + (bytes == 1 ? " byte" : " bytes");
        return type.isEmpty() ? size : type + " of " + size;
    }
}
