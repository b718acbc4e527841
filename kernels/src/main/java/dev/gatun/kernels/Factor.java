package dev.gatun.kernels;

import dev.gatun.Constant;

/**
 * A or B of a product. An element is named by its <em>outer</em> index, which is a row or a column of the result, and its <em>inner</em>
 * one, which is its place in a sum.
 *
 * @param extent how many outer indexes there are
 * @param stride the distance between the rows in memory
 * @param innerIsNear whether the inner index runs along those rows
 */
record Factor<T>(Column<T> column, int extent, int stride, Constant<Boolean> innerIsNear) {
    long index(int outer, int inner) {
        return innerIsNear.get() ? (long) outer * stride + inner : (long) inner * stride + outer;
    }

    T get(int outer, int inner) {
        return column.get(index(outer, inner));
    }
}
