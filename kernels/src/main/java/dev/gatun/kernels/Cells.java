package dev.gatun.kernels;

import dev.gatun.Unroll;

/** A local or shared array of a kind. */
record Cells<T>(Kind<T> kind, Object array) {
    T get(int index) {
        return kind.get(array, index);
    }

    /** A local copy of some cells. Their number is a constant. */
    Cells<T> part(int from, int length) {
        Cells<T> part = kind.local(length);
        Unroll.times(length, k -> part.set(k, get(from + k)));
        return part;
    }

    void set(int index, T value) {
        kind.set(array, index, value);
    }
}
