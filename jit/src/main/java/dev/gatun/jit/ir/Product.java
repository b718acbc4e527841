package dev.gatun.jit.ir;

/**
 * The constant operands of an {@link Op#PRODUCT}, which adds the product of two <em>tiles</em> to an item's sums.
 *
 * <p>A tile is a matrix of 16-bit floats in shared memory, in <em>panels</em> of 64 columns. A panel has its rows one after
 * another, and within a row the run of 8 elements that is number r stands at r XOR (row modulo 8). A tile starts at a multiple of
 * {@link #TILE_ALIGNMENT}.
 *
 * <p>The result is cut into <em>bands</em> of 64 rows, and each 128 items hold some consecutive ones. Of a band, item t has the rows
 * 16 * (t / 32 % 4) + t % 32 / 4 and 8 below that, and of every 8 columns the two from 2 * (t % 4). Its sums are in the order of
 * band, eight columns, row and column.
 *
 * @param bands how many the item has a part of
 * @param columns those of the result
 * @param depth the length of each sum
 */
public record Product(boolean bfloat, int bands, int columns, int depth, Factor left, Factor right) {
    public static final int TILE_ALIGNMENT = 1024;
    public static final int PANEL = 64;
    public static final int BAND = 64;

    /** The operands from this one on are the components here, and after them the sums. Before it are each factor's address and index. */
    public static final int FIRST_CONSTANT = 4;

    public static final int FIRST_SUM = FIRST_CONSTANT + 8;

    /**
     * How a factor lies in its tile.
     *
     * @param rows those of the tile
     * @param depthAlongRows whether neighbours in a row of the tile belong to one sum
     */
    public record Factor(int rows, boolean depthAlongRows) {
        /** The index in the tile of the element for a row or column of the result, and a place in its sum. */
        public int index(int outer, int inner) {
            int row = depthAlongRows ? outer : inner;
            int column = depthAlongRows ? inner : outer;
            return (column / PANEL * rows + row) * PANEL + ((column % PANEL) ^ (row % 8 * 8));
        }
    }

    public static Product of(Node product) {
        int[] at = new int[FIRST_SUM - FIRST_CONSTANT];
        for (int k = 0; k < at.length; k++)
            at[k] = (int) product.operand(FIRST_CONSTANT + k).immediate();
        return new Product(
                at[0] != 0, at[1], at[2], at[3], new Factor(at[4], at[5] != 0), new Factor(at[6], at[7] != 0));
    }

    /** How many sums an item has in each band. */
    public int sumsInBand() {
        return columns / 2;
    }

    /** One of the item's sums after the product, from the 16-bit floats in memory at the two factors' first elements. */
    float evaluate(Memory shared, long leftStart, long rightStart, int item, int number, float sum) {
        int row = number / sumsInBand() * BAND + item / 32 % 4 * 16 + item % 32 / 4 + number / 2 % 2 * 8;
        int column = number % sumsInBand() / 4 * 8 + item % 4 * 2 + number % 2;
        for (int k = 0; k < depth; k++) {
            sum = Math.fma(
                    load(shared, leftStart, left.index(row, k)), load(shared, rightStart, right.index(column, k)), sum);
        }
        return sum;
    }

    private float load(Memory shared, long start, int index) {
        short bits = (short) shared.load(Element.SHORT, start + (long) Short.BYTES * index);
        return bfloat ? Float.intBitsToFloat(bits << Short.SIZE) : Float.float16ToFloat(bits);
    }
}
