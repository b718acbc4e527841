package dev.gatun;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A captured value that is compiled into the kernel, as if it were a literal. Loops that it bounds are unrolled, branches
 * on it disappear, and it can be the length of a local array, which then stays in registers.
 *
 * {@snippet :
 * Constant<Integer> taps = Constant.of(weights.length);
 * device.forEach(n, i -> {
 *     float sum = 0;
 *     for (int k = 0; k < taps.get(); k++) sum += weights[k] * x[i + k];
 *     y[i] = sum;
 * });
 * }
 *
 * <p>The value may be a boxed number, a boolean, an enum constant, or a record or other object, whose fields are then
 * constants too. Of a Java array the length is constant, and the elements are read at each launch as usual.
 *
 * <p>Each different value compiles the kernel again, which takes milliseconds, so mark only what has few values. Launches
 * compare the values that the kernel reads, so a new {@code Constant} with an equal value finds the same code. A lambda
 * keeps the code for its 64 most recently used combinations of constants and classes, and releases the rest.
 *
 * @param <T> the type of the value
 */
public final class Constant<T> {
    private final T value;

    private Constant(T value) {
        this.value = value;
    }

    /**
     * Marks a value as a constant.
     *
     * @param <T> the type of the value
     * @param value the value
     * @return an object for a kernel to capture
     * @throws NullPointerException if the value is null
     */
    public static <T> Constant<T> of(T value) {
        return new Constant<>(Objects.requireNonNull(value, "value"));
    }

    /**
     * Returns the value, in a kernel or on the host.
     *
     * @return the value
     */
    public T get() {
        return value;
    }

    /** Two constants are equal if their values are. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Constant<?> constant && value.equals(constant.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }

    @Override
    public String toString() {
        return "Constant[" + value + "]";
    }
}
