package dev.gatun.kernels;

/** A local or shared array of a kind. */
record Cells<T>(Kind<T> kind, Object array) {
    T get(int index) {
        return kind.get(array, index);
    }

    void set(int index, T value) {
        kind.set(array, index, value);
    }
}
