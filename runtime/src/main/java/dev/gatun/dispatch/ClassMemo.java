package dev.gatun.dispatch;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Remembers a function of the size class, for look-ups that neither allocate nor lock. */
final class ClassMemo<T> {
    /** There are 63 classes of one extent, and each has a place of its own. */
    private static final int PLACES = 256;

    private record Known<T>(long size, T value) {}

    private final Function<SizeClass, T> function;

    /** The entries are immutable, so threads share them without any order. */
    @SuppressWarnings("unchecked")
    private final @Nullable Known<T>[] known = (Known<T>[]) new Known<?>[PLACES];

    ClassMemo(Function<SizeClass, T> function) {
        this.function = function;
    }

    /** Takes a {@linkplain SizeClass#packed packed} class. */
    T get(long size) {
        int place = (int) (size + (((size >>> 7) * 0x9e3779b97f4a7c15L) >>> 56)) & (PLACES - 1);
        Known<T> entry = known[place];
        if (entry == null || entry.size() != size) {
            known[place] = entry = new Known<>(size, function.apply(SizeClass.unpack(size)));
        }
        return entry.value();
    }
}
