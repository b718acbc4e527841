package dev.gatun.pauli.store;

import dev.gatun.LongArray;
import dev.gatun.pauli.algebra.ProductState;
import dev.gatun.pauli.algebra.Tableau;
import dev.gatun.pauli.algebra.Terms;

/** A number for each term. Its class selects the kernel's code. */
public sealed interface Meter {
    double read(long[] key, double value);

    /** The magnitude of each term that a filter keeps. */
    record Magnitude(Filter filter) implements Meter {
        @Override
        public double read(long[] key, double value) {
            return filter.keeps(key, value) ? Math.abs(value) : 0;
        }
    }

    /** A term's value in a product state, once a tableau has mapped it. */
    record Expectation(LongArray tableau, LongArray means) implements Meter {
        @Override
        public double read(long[] key, double value) {
            long[] image = new long[key.length];
            boolean negative = Tableau.map(at -> tableau.get(at), key, image);
            return (negative ? -value : value) * ProductState.value(at -> means.get(at), image);
        }
    }

    /** The product with the coefficient of the same key among so many sorted terms, which are given as bits. */
    record Overlap(LongArray keys, LongArray values, int count) implements Meter {
        @Override
        public double read(long[] key, double value) {
            int index = Terms.search(at -> keys.get(at), count, key);
            return index < 0 ? 0 : value * Double.longBitsToDouble(values.get(index));
        }
    }
}
