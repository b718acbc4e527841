package dev.gatun.tune;

import dev.gatun.runtime.tuning.Key;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the calls of a {@link Tunable} must agree in to share a ranking. It is immutable.
 *
 * {@snippet :
 * TuningKey.ofSizes(rows, columns).with(columns % 4 == 0).with(operator)
 * }
 */
public final class TuningKey {
    private final Key key;

    private TuningKey(Key key) {
        this.key = key;
    }

    /**
     * {@return a key of sizes, each rounded up to a power of two} Zero stays zero.
     *
     * @param sizes any number of lengths or extents
     * @throws IllegalArgumentException if one is negative
     */
    public static TuningKey ofSizes(long... sizes) {
        long[] rounded = new long[sizes.length];
        for (int k = 0; k < sizes.length; k++) {
            if (sizes[k] < 0) {
                throw new IllegalArgumentException("A size in a tuning key is negative: " + sizes[k]);
            }
            rounded[k] = sizes[k] <= 1 ? sizes[k] : Long.highestOneBit(sizes[k] - 1) << 1;
        }
        return new TuningKey(new Key(rounded));
    }

    /**
     * {@return this key with one more part} A boxed primitive, a string, an enum constant or a class counts by its exact value,
     * and each value is measured, so it should have few. Any other object, such as an operator or an array, counts by its class.
     *
     * @param part the value or object
     */
    public TuningKey with(Object part) {
        return new TuningKey(key.with(Objects.requireNonNull(part, "part")));
    }

    /** {@return whether the other is a key with the same rounded sizes and parts} */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TuningKey that && key.equals(that.key);
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    /** {@return text such as {@code [1024, 64, true]}} */
    @Override
    public String toString() {
        return key.toString();
    }

    Key key() {
        return key;
    }
}
