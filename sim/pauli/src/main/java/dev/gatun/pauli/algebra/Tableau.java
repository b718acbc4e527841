package dev.gatun.pauli.algebra;

import java.util.Arrays;

/**
 * A Clifford map of Pauli strings, given by the images of each qubit's X and Z.
 *
 * <p>A row is an image's key and then a number k, and stands for i<sup>k</sup> X<sup>x</sup> Z<sup>z</sup>. Rows are in the order of
 * a key's bits.
 */
public final class Tableau {
    private final int length;
    private final long[] rows;
    private final Words reader;

    private Tableau(int length, long[] rows) {
        this.length = length;
        this.rows = rows;
        this.reader = index -> rows[index];
    }

    /** For keys of this length. */
    public static Tableau identity(int length) {
        long[] rows = new long[Long.SIZE * length * (length + 1)];
        for (int bit = 0; bit < Long.SIZE * length; bit++) rows[bit * (length + 1) + (bit >> 6)] = 1L << bit;
        return new Tableau(length, rows);
    }

    /** The place in a key of the x or z bit of a qubit. */
    public static int bit(int qubit, int letter) {
        return 128 * (qubit >> 6) + (letter == Keys.Z ? 64 : 0) + (qubit & 63);
    }

    /** Writes the image of a key over zeros, and returns whether it is negative. Kernels call this. */
    public static boolean map(Words rows, long[] key, long[] image) {
        int quarters = Keys.countY(key);
        long crossings = 0;
        for (int word = 0; word < key.length; word++) {
            for (long rest = key[word]; rest != 0; rest &= rest - 1) {
                int at = (Long.SIZE * word + Long.numberOfTrailingZeros(rest)) * (key.length + 1);
                quarters += (int) rows.get(at + key.length);
                for (int w = 0; w < key.length; w += 2) {
                    long x = rows.get(at + w);
                    crossings ^= image[w + 1] & x;
                    image[w] ^= x;
                    image[w + 1] ^= rows.get(at + w + 1);
                }
            }
        }
        return ((quarters + 2 * Long.bitCount(crossings) - Keys.countY(image)) & 2) != 0;
    }

    public Signed map(long[] key) {
        long[] image = new long[length];
        return new Signed(image, map(reader, key, image));
    }

    public Signed map(int[] factors) {
        return map(Keys.of(length, factors));
    }

    public Signed image(int bit) {
        int at = bit * (length + 1);
        long[] key = Arrays.copyOfRange(rows, at, at + length);
        return new Signed(key, ((rows[at + length] - Keys.countY(key)) & 2) != 0);
    }

    public void setImage(int bit, Signed image) {
        int at = bit * (length + 1);
        System.arraycopy(image.key(), 0, rows, at, length);
        rows[at + length] = Keys.countY(image.key()) + (image.negative() ? 2L : 0);
    }

    public Tableau copy() {
        return new Tableau(length, rows.clone());
    }

    /** The map that applies this one and then another. */
    public Tableau then(Tableau next) {
        Tableau both = copy();
        for (int bit = 0; bit < Long.SIZE * length; bit++) {
            Signed first = image(bit);
            both.setImage(bit, next.map(first.key()).negatedIf(first.negative()));
        }
        return both;
    }

    /** The bits of the inverse are the transpose, with x and z swapped. Its signs are those that this map undoes. */
    public Tableau inverse() {
        long[][] keys = new long[Long.SIZE * length][length];
        for (int bit = 0; bit < keys.length; bit++) {
            for (int word = 0; word < length; word++) {
                for (long rest = rows[bit * (length + 1) + word]; rest != 0; rest &= rest - 1) {
                    keys[Long.SIZE * (word ^ 1) + Long.numberOfTrailingZeros(rest)][(bit >> 6) ^ 1] |= 1L << bit;
                }
            }
        }
        Tableau inverse = copy();
        for (int bit = 0; bit < keys.length; bit++) {
            inverse.setImage(bit, new Signed(keys[bit], map(keys[bit]).negative()));
        }
        return inverse;
    }

    public boolean isIdentity() {
        return Arrays.equals(rows, identity(length).rows);
    }

    /** The length of a key. */
    public int length() {
        return length;
    }

    /** The rows themselves. */
    public long[] rows() {
        return rows;
    }
}
