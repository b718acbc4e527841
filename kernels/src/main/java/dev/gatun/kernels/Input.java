package dev.gatun.kernels;

import java.io.Serializable;

/**
 * What a reduction or a scan combines: the elements of an array, each through a transform.
 *
 * @param isUsers whether the transform is the caller's, and so keeps its checks
 */
record Input<S, T>(Column<S> column, Transform<S, T> transform, boolean isUsers) {
    interface Transform<S, T> extends Serializable {
        T apply(S element, long index);
    }

    static <T> Input<T, T> of(Column<T> column) {
        return new Input<>(column, (element, _) -> element, false);
    }

    long length() {
        return column.length();
    }

    T get(long index) {
        return transform.apply(column.get(index), index);
    }
}
