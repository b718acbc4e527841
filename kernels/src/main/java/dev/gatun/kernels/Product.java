package dev.gatun.kernels;

import dev.gatun.Constant;
import dev.gatun.DeviceArray;
import dev.gatun.LaunchTarget;

/**
 * The shape of a matrix product C = A B, in which A has {@code rows} x {@code depth} elements and B has {@code depth} x {@code columns}.
 * All three are row-major and dense. It is immutable.
 *
 * {@snippet :
 * Matrices.multiply(device, Product.of(m, n, k).transposeB(), a, b, c);     // b holds n x k elements
 * }
 */
public final class Product {
    private final int rows;
    private final int columns;
    private final int depth;
    private final boolean transposesA;
    private final boolean transposesB;
    private final boolean accumulates;

    private Product(int rows, int columns, int depth, boolean transposesA, boolean transposesB, boolean accumulates) {
        this.rows = rows;
        this.columns = columns;
        this.depth = depth;
        this.transposesA = transposesA;
        this.transposesB = transposesB;
        this.accumulates = accumulates;
    }

    /**
     * {@return the shape of a plain product}
     *
     * @param rows those of A and C
     * @param columns those of B and C
     * @param depth the columns of A, and the rows of B
     * @throws IllegalArgumentException if one is negative or above 2^30
     */
    public static Product of(int rows, int columns, int depth) {
        Require.that(
                Math.min(rows, Math.min(columns, depth)) >= 0 && Math.max(rows, Math.max(columns, depth)) <= 1 << 30,
                () -> "A product cannot have " + rows + " rows, " + columns + " columns and a depth of " + depth
                        + ": each is from 0 to 2^30");
        return new Product(rows, columns, depth, false, false, false);
    }

    /** {@return this shape for an array that holds the transpose of A, as {@code depth} x {@code rows}} */
    public Product transposeA() {
        return new Product(rows, columns, depth, true, transposesB, accumulates);
    }

    /** {@return this shape for an array that holds the transpose of B, as {@code columns} x {@code depth}} */
    public Product transposeB() {
        return new Product(rows, columns, depth, transposesA, true, accumulates);
    }

    /** {@return this shape for C = C + A B} */
    public Product accumulate() {
        return new Product(rows, columns, depth, transposesA, transposesB, true);
    }

    /** {@return text such as {@code 64 x 32 x 16, B transposed}} */
    @Override
    public String toString() {
        return rows + " x " + columns + " x " + depth + (transposesA ? ", A transposed" : "")
                + (transposesB ? ", B transposed" : "") + (accumulates ? ", accumulating" : "");
    }

    boolean accumulates() {
        return accumulates;
    }

    /** Checks the arrays against this shape. */
    <T> Multiplication<T> of(LaunchTarget target, Kind<T> kind, DeviceArray<?> a, DeviceArray<?> b, DeviceArray<?> c) {
        Require.usable(target, a, b, c);
        Require.matrix(a, rows, depth, "A");
        Require.matrix(b, depth, columns, "B");
        Require.matrix(c, rows, columns, "C");
        Require.apart(c, a);
        Require.apart(c, b);
        return new Multiplication<>(
                new Factor<>(new Column<>(kind, a), rows, transposesA ? rows : depth, Constant.of(!transposesA)),
                new Factor<>(new Column<>(kind, b), columns, transposesB ? depth : columns, Constant.of(transposesB)),
                depth,
                new Column<>(kind, c),
                Constant.of(accumulates));
    }
}
