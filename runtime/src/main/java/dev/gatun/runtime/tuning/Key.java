package dev.gatun.runtime.tuning;

import dev.gatun.jit.ir.Digest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A tuning key as it is kept: numbers, plain values, and the classes of operators, whose objects it must not keep alive.
 */
public final class Key {
    private static final Object[] NO_TAGS = {};

    private final long[] sizes;
    private final Object[] tags;
    private final int hash;

    /** Takes the array over. */
    public Key(long[] sizes) {
        this(sizes, NO_TAGS, hashOf(sizes));
    }

    private Key(long[] sizes, Object[] tags, int hash) {
        this.sizes = sizes;
        this.tags = tags;
        this.hash = hash;
    }

    public Key with(Object tag) {
        Object[] more = Arrays.copyOf(tags, tags.length + 1);
        more[tags.length] = tag;
        return new Key(sizes, more, 31 * hash + standIn(tag).hashCode());
    }

    /** An equal key that holds no operator. */
    Key kept() {
        return new Key(sizes, Arrays.stream(tags).map(Key::standIn).toArray(), hash);
    }

    /** What tells this key from others in any process, or null if an operator's code is hidden. */
    byte @Nullable [] digest() {
        List<byte[]> parts = new ArrayList<>(List.of(Digest.of(Arrays.toString(sizes))));
        for (Object tag : tags) {
            byte[] part = isValue(tag) ? CodeHash.of(List.of(tag.getClass(), tag)) : CodeHash.ofCode(tag);
            if (part == null) {
                return null;
            }
            parts.add(part);
        }
        return Digest.of(parts.toArray(new byte[0][]));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Key that) || !Arrays.equals(sizes, that.sizes) || tags.length != that.tags.length) {
            return false;
        }
        for (int k = 0; k < tags.length; k++) {
            if (!standIn(tags[k]).equals(standIn(that.tags[k]))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        Arrays.stream(sizes).forEach(size -> text.add(Long.toUnsignedString(size)));
        Arrays.stream(tags)
                .forEach(tag -> text.add(
                        standIn(tag) instanceof Class<?> type
                                ? type.getSimpleName().replaceFirst("/.*", "")
                                : tag.toString()));
        return text.toString();
    }

    /** Powers of two would collide in a table that looks at low bits. */
    private static int hashOf(long[] sizes) {
        int hash = 0;
        for (long size : sizes) {
            hash = 67 * hash + Long.numberOfTrailingZeros(size);
        }
        return hash;
    }

    private static Object standIn(Object tag) {
        return isValue(tag) ? tag : tag.getClass();
    }

    /** Faster than {@link CodeHash#isPlain}, for every call. */
    private static boolean isValue(Object tag) {
        return tag instanceof Boolean
                || tag instanceof Enum
                || tag instanceof Integer
                || tag instanceof Long
                || tag instanceof String
                || tag instanceof Class
                || tag instanceof Short
                || tag instanceof Byte
                || tag instanceof Character
                || tag instanceof Float
                || tag instanceof Double;
    }
}
