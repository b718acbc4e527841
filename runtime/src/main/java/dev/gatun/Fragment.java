package dev.gatun;

import dev.gatun.jit.ir.Product;
import java.io.Serializable;

/**
 * An item's part of a matrix of floats that its group holds in registers, and to which the group adds products of {@link Tile}s. It
 * comes from {@link WorkItem#fragment}. NVIDIA's GPUs multiply on their tensor cores from compute capability 8.0 on. All other
 * devices run the same code with fused multiply-adds, far more slowly.
 *
 * {@snippet :
 * device.launch(Grid.of(n / 128, n / 128, 256, 1), item -> {      // c = a b, all n x n
 *     Tile left = item.sharedHalfTile(128, 64, 1);
 *     Tile right = item.sharedHalfTile(64, 128, 1);
 *     Fragment sums = item.fragment(128, 128);
 *     long row = item.groupY() * 128L, column = item.groupX() * 128L;
 *     for (int k = 0; k < n; k += 64) {
 *         left.load(a, row * n + k, n, 128, 64);
 *         right.load(b, (long) k * n + column, n, 64, 128);
 *         item.commitCopies();
 *         item.awaitCopies(0);
 *         sums.multiplyAdd(left, right);
 *         item.barrier();
 *     }
 *     sums.store(c, row * n + column, n, 128, 128);
 * });
 * }
 *
 * <p>Tensor cores do not round each step of a sum as Java does, so the last bits of a result differ between kinds of device. Each
 * element of the matrix belongs to one item, and which that is may change in a later release.
 */
public final class Fragment {
    /** Does something with an element of a {@link Fragment}. */
    @FunctionalInterface
    public interface Visitor extends Serializable {
        /**
         * Takes an element.
         *
         * @param row its row in the group's matrix
         * @param column its column
         * @param value what it holds
         */
        void accept(int row, int column, float value);
    }

    /** Gives an element of a {@link Fragment} a new value. */
    @FunctionalInterface
    public interface Update extends Serializable {
        /**
         * {@return what the element is to hold}
         *
         * @param row its row in the group's matrix
         * @param column its column
         * @param value what it holds
         */
        float apply(int row, int column, float value);
    }

    private static final int BAND = Product.BAND;
    private static final int ITEMS_TO_A_BAND = 128;
    private static final int MOST_COLUMNS = 256;
    private static final int MOST_ELEMENTS = 128;

    private final WorkItem item;
    private final int rows;
    private final int columns;
    private final int bands;

    /** For each band and each eight columns, the item's two elements of two rows, as {@link Product} has them. */
    private final float[][] sums;

    Fragment(WorkItem item, int rows, int columns) {
        int items = item.groupSize();
        this.item = item;
        this.rows = TensorCores.constant(rows);
        this.columns = TensorCores.constant(columns);
        if (items % ITEMS_TO_A_BAND != 0
                || rows <= 0
                || rows % (items / 2) != 0
                || columns <= 0
                || columns % 16 != 0
                || columns > MOST_COLUMNS
                || (long) rows * columns > (long) MOST_ELEMENTS * items) {
            throw new IllegalArgumentException(
                    "A group of " + items + " items cannot hold a matrix of " + rows + " x " + columns
                            + ": it needs a multiple of 128 items, rows in a multiple of half as many, up to 256 columns in a multiple"
                            + " of 16, and at most 128 elements for each item");
        }
        bands = rows / (items / 2);
        sums = new float[bands * columns / 8][4];
    }

    /**
     * Waits for the group as {@link WorkItem#barrier} does, and then adds the product of two tiles to its matrix. Every item calls
     * this with the same tiles, which must not be written again before the next barrier or product.
     *
     * @param left a tile with this matrix's rows
     * @param right a tile of the same kind of float with this matrix's columns, and as many rows as {@code left} has columns
     * @throws IllegalArgumentException if the tiles are not as described
     * @throws IllegalStateException if only some items of a subgroup call it
     */
    public void multiplyAdd(Tile left, Tile right) {
        if (left.rows() != rows || right.columns() != columns || left.columns() != right.rows()) {
            throw new IllegalArgumentException(
                    "The product of tiles of " + left.rows() + " x " + left.columns() + " and " + right.rows() + " x "
                            + right.columns() + " cannot be added to a matrix of " + rows + " x " + columns);
        }
        if (!left.isLike(right)) {
            throw new IllegalArgumentException("A tile of halves and one of bfloat16s cannot be multiplied");
        }
        item.barrier();
        if (!Shuffles.isWhole(item, item.members())) {
            throw new IllegalStateException("Only some items of a subgroup have come to a product of tiles");
        }
        if (TensorCores.present()) {
            left.multiplyOnTensorCores(firstRow(), bands, right, sums);
            return;
        }
        for (int k = 0; k < left.columns(); k++) {
            int step = k;
            update((row, column, sum) -> Math.fma(left.at(row, step), right.at(step, column), sum));
        }
    }

    /**
     * Shows each of this item's elements to a visitor.
     *
     * @param visitor is compiled once for each element
     */
    public void forEach(Visitor visitor) {
        Unroll.times(4 * sums.length, k -> visitor.accept(rowOf(k), columnOf(k), sums[k / 4][k % 4]));
    }

    /**
     * Replaces each of this item's elements.
     *
     * @param update is compiled once for each element
     */
    public void update(Update update) {
        Unroll.times(
                4 * sums.length, k -> sums[k / 4][k % 4] = update.apply(rowOf(k), columnOf(k), sums[k / 4][k % 4]));
    }

    /**
     * Writes this item's elements to part of a row-major matrix, as far as that reaches. It is fastest if the offset and the stride
     * are even.
     *
     * @param target the matrix
     * @param offset the index there of the part's first element
     * @param stride the distance between the matrix's rows
     * @param rows how many rows the matrix has from there on; it may be more than the group holds, or not positive
     * @param columns likewise, how many columns
     * @throws IndexOutOfBoundsException if an element would be outside the target
     */
    public void store(FloatArray target, long offset, int stride, int rows, int columns) {
        if (rows >= this.rows && columns >= this.columns && ((offset | stride) & 1) == 0) {
            Unroll.times(2 * sums.length, pair -> {
                // The mask changes nothing, and shows that one access can write both.
                long index = ((offset + (long) rowOf(2 * pair) * stride + columnOf(0)) & -2)
                        + pair / 2 % (this.columns / 8) * 8L;
                target.set(index + 1, sums[pair / 2][pair % 2 * 2 + 1]);
                target.set(index, sums[pair / 2][pair % 2 * 2]);
            });
        } else {
            forEach((row, column, sum) -> {
                if (row < rows && column < columns) {
                    target.set(offset + (long) row * stride + column, sum);
                }
            });
        }
    }

    private int firstRow() {
        return item.localIndex() / ITEMS_TO_A_BAND * bands * BAND;
    }

    private int rowOf(int element) {
        int own = item.localIndex();
        return firstRow()
                + ((own >>> 5) & 3) * 16
                + ((own >>> 2) & 7)
                + (element / (columns / 2) * BAND + element / 2 % 2 * 8);
    }

    private int columnOf(int element) {
        return item.localIndex() % 4 * 2 + (element % (columns / 2) / 4 * 8 + element % 2);
    }
}
