package dev.gatun.dispatch;

import java.util.Comparator;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The floor of the logarithm to base 2 of each extent of a call. The extent 0 is in the class of 1. */
public final class SizeClass {
    static final int MOST_EXTENTS = 8;
    private static final int BITS = 7;

    /** A 1, and then seven bits for each extent. */
    private final long packed;

    private SizeClass(long packed) {
        this.packed = packed;
    }

    /**
     * {@return the class of these extents}
     *
     * @param extents from one to eight, none of them negative
     * @throws IllegalArgumentException if they are not
     */
    public static SizeClass of(long... extents) {
        return new SizeClass(pack(extents));
    }

    static long pack(long[] extents) {
        if (extents.length == 0 || extents.length > MOST_EXTENTS) {
            throw new IllegalArgumentException(
                    "A size has from 1 to " + MOST_EXTENTS + " extents, not " + extents.length);
        }
        long packed = 1;
        for (long extent : extents) {
            packed = append(packed, extent);
        }
        return packed;
    }

    static long pack(long extent) {
        return append(1, extent);
    }

    private static long append(long packed, long extent) {
        if (extent < 0) {
            throw new IllegalArgumentException("An extent cannot be negative: " + extent);
        }
        return packed << BITS | (Long.SIZE - 1 - Long.numberOfLeadingZeros(extent | 1));
    }

    static SizeClass unpack(long packed) {
        return new SizeClass(packed);
    }

    long packed() {
        return packed;
    }

    /** {@return how many extents it has} */
    public int rank() {
        return (Long.SIZE - 1 - Long.numberOfLeadingZeros(packed)) / BITS;
    }

    /**
     * {@return the floor of the logarithm of one extent}
     *
     * @param k which extent, from 0
     * @throws IndexOutOfBoundsException if there is no such extent
     */
    public int log2(int k) {
        return (int) (packed >> (BITS * (rank() - 1 - Objects.checkIndex(k, rank())))) & ((1 << BITS) - 1);
    }

    /** Orders classes of this rank by their distance from this one, the larger first on a tie. */
    Comparator<SizeClass> byNearness() {
        return Comparator.<SizeClass>comparingInt(other -> sum(k -> Math.abs(log2(k) - other.log2(k))))
                .thenComparingInt(other -> -sum(other::log2))
                .thenComparingLong(other -> -other.packed);
    }

    private int sum(IntUnaryOperator term) {
        return IntStream.range(0, rank()).map(term).sum();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SizeClass that && packed == that.packed;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(packed);
    }

    /** {@return text such as {@code 2^10 x 2^4}} */
    @Override
    public String toString() {
        return IntStream.range(0, rank()).mapToObj(k -> "2^" + log2(k)).collect(Collectors.joining(" x "));
    }
}
