package dev.gatun;

import dev.gatun.jit.ir.Product;
import java.util.Objects;

/**
 * A matrix of 16-bit floats in a group's shared memory, laid out as tensor cores read it. It is a factor of {@link
 * Fragment#multiplyAdd}, and comes from {@link WorkItem#sharedHalfTile} or {@link WorkItem#sharedBFloat16Tile}.
 *
 * <p>A tile has one or more <em>stages</em> of the same shape, so that some can be filled while another is multiplied. Its methods
 * work on the first, and {@link #stage} gives the others. The rules of shared arrays hold: it starts as zeros, and an element that
 * one item writes and another touches needs a barrier between the two.
 */
public final class Tile {
    private static final int PANEL = Product.PANEL;

    /** The elements of one asynchronous copy. */
    private static final int RUN = TensorCores.COPY_BYTES / Short.BYTES;

    private final WorkItem item;
    private final short[] memory;
    private final boolean bfloat;

    // These two are the extents in memory, whether or not this view is transposed.
    private final int height;
    private final int width;

    private final int start;
    private final boolean transposed;

    private Tile(WorkItem item, short[] memory, boolean bfloat, int height, int width, int start, boolean transposed) {
        this.item = item;
        this.memory = memory;
        this.bfloat = bfloat;
        this.height = height;
        this.width = width;
        this.start = start;
        this.transposed = transposed;
    }

    static Tile of(WorkItem item, boolean bfloat, int rows, int columns, int stages) {
        long length = (long) TensorCores.constant(rows) * TensorCores.constant(columns);
        if (rows <= 0 || rows % 16 != 0 || columns <= 0 || columns % PANEL != 0 || TensorCores.constant(stages) <= 0) {
            throw new IllegalArgumentException("A tile cannot have " + stages + " stages of " + rows + " x " + columns
                    + " elements: its rows are a multiple of 16, and its columns of 64");
        }
        int all = (int) Math.min(Math.min(length, Integer.MAX_VALUE) * stages, Integer.MAX_VALUE);
        return new Tile(item, item.sharedTile(all), bfloat, rows, columns, 0, false);
    }

    /** {@return the number of rows} */
    public int rows() {
        return transposed ? width : height;
    }

    /** {@return the number of columns} */
    public int columns() {
        return transposed ? height : width;
    }

    /**
     * {@return a view of one of the stages}
     *
     * @param stage its number, the same in all items that load or multiply it together
     * @throws IndexOutOfBoundsException if there is no such stage
     */
    public Tile stage(int stage) {
        int size = height * width;
        return new Tile(
                item,
                memory,
                bfloat,
                height,
                width,
                Objects.checkIndex(stage, memory.length / size) * size,
                transposed);
    }

    /** {@return a view of the same memory in which rows are columns} It costs nothing to multiply. */
    public Tile transposed() {
        return new Tile(item, memory, bfloat, height, width, start, !transposed);
    }

    /**
     * {@return an element}
     *
     * @param row its row
     * @param column its column
     * @throws IndexOutOfBoundsException if either is outside the tile
     */
    public float get(int row, int column) {
        return at(Objects.checkIndex(row, rows()), Objects.checkIndex(column, columns()));
    }

    /**
     * Sets an element.
     *
     * @param row its row
     * @param column its column
     * @param value is rounded to 16 bits
     * @throws IndexOutOfBoundsException if the row or the column is outside the tile
     */
    public void set(int row, int column, float value) {
        int index = indexOf(Objects.checkIndex(row, rows()), Objects.checkIndex(column, columns()));
        memory[index] = bfloat ? BFloat16.fromFloat(value) : Float.floatToFloat16(value);
    }

    /**
     * Starts to fill a tile of halves with part of a row-major matrix, and with zeros where that is smaller. Every item of the group
     * calls this with the same arguments, and does its share as {@linkplain WorkItem#copyAsync(FloatArray, long, float[], int)
     * asynchronous copies}. That is fastest if each row starts at a multiple of 16 bytes.
     *
     * @param source the matrix
     * @param offset the index there of the part's first element
     * @param stride the distance between the matrix's rows
     * @param rows how many rows the matrix has from there on; it may be more than the tile has, or not positive
     * @param columns likewise, how many columns
     * @throws IndexOutOfBoundsException if the part is not inside the source, or the stride is negative
     * @throws IllegalArgumentException if the tile holds the other kind of float, or is a transposed view
     */
    public void load(HalfArray source, long offset, int stride, int rows, int columns) {
        load(
                source,
                false,
                index -> source.getBits(index),
                offset,
                stride,
                Math.min(rows, height),
                Math.min(columns, width));
    }

    /**
     * Starts to fill a tile of bfloat16s, as {@link #load(HalfArray, long, int, int, int)} does one of halves.
     *
     * @param source the matrix
     * @param offset the index there of the part's first element
     * @param stride the distance between the matrix's rows
     * @param rows how many rows the matrix has from there on
     * @param columns how many columns it has from there on
     */
    public void load(BFloat16Array source, long offset, int stride, int rows, int columns) {
        load(
                source,
                true,
                index -> source.getBits(index),
                offset,
                stride,
                Math.min(rows, height),
                Math.min(columns, width));
    }

    private interface Bits {
        short at(long index);
    }

    private void load(
            DeviceArray<?> source, boolean ofBFloats, Bits bits, long offset, int stride, int rows, int columns) {
        if (ofBFloats != bfloat || transposed) {
            throw new IllegalArgumentException(
                    "A tile is loaded from an array of its own kind of float, and not through a transposed view");
        }
        if (rows > 0 && columns > 0) {
            Objects.checkFromIndexSize(offset, stride < 0 ? -1 : (rows - 1L) * stride + columns, source.length());
        }
        int own = item.localIndex();
        int items = item.groupSize();
        if (!TensorCores.canCopy(source, offset, memory) || stride % RUN != 0) {
            for (int k = own; k < height * width; k += items) {
                int row = k / width;
                int column = k % width;
                memory[indexOf(row, column)] =
                        row < rows && column < columns ? bits.at(offset + (long) row * stride + column) : 0;
            }
        } else if (rows == height && columns == width && items % PANEL == 0 && height % (items / RUN) == 0) {
            loadWhole(source, offset, stride);
        } else {
            for (int k = own * RUN; k < height * width; k += items * RUN) {
                int row = k / width;
                int column = k % width;
                int count = row < rows ? Math.max(0, Math.min(columns - column, RUN)) : 0;
                TensorCores.copy(source, offset + (long) row * stride + column, memory, indexOf(row, column), count);
            }
        }
    }

    /** Eight items take a row of a panel. An item's rows are a multiple of eight apart, so its copies differ by constants. */
    private void loadWhole(DeviceArray<?> source, long offset, int stride) {
        int row = item.localIndex() / RUN;
        int column = item.localIndex() % RUN * RUN;
        int apart = item.groupSize() / RUN;
        long from = offset + ((long) row * stride + column);
        int to = indexOf(row, column);
        Unroll.times(
                height / apart,
                k -> Unroll.times(
                        width / PANEL,
                        panel -> TensorCores.copy(
                                source,
                                from + (long) k * apart * stride + (long) panel * PANEL,
                                memory,
                                to + (panel * height + k * apart) * PANEL,
                                RUN)));
    }

    float at(int row, int column) {
        short bits = memory[indexOf(row, column)];
        return bfloat ? BFloat16.toFloat(bits) : Float.float16ToFloat(bits);
    }

    /** Adds this tile, from a row on, times another to the sums of {@link Fragment}. */
    void multiplyOnTensorCores(int firstRow, int bands, Tile right, float[][] sums) {
        TensorCores.product(
                sums,
                memory,
                indexOf(firstRow, 0),
                right.memory,
                right.start,
                bfloat,
                bands,
                right.columns(),
                columns(),
                height,
                !transposed,
                right.height,
                right.transposed);
    }

    boolean isLike(Tile other) {
        return bfloat == other.bfloat;
    }

    /** The layout is that of {@link Product}. */
    private int indexOf(int row, int column) {
        int y = transposed ? column : row;
        int x = transposed ? row : column;
        return start + ((x >>> 6) * height + y) * PANEL + ((x & (PANEL - 1)) ^ ((y & 7) * RUN));
    }
}
