package dev.gatun.pauli.algebra;

import java.util.Arrays;
import java.util.List;

/**
 * A map from keys to ints that keeps XOR: each bit is the parity of some bits of the key. It is looked up a byte at a time. Its ints are,
 * for each word of a key, a bit for each of its bytes that matters, and then a table for each of those bytes.
 */
public final class LinearMap {
    private static final int TABLE = 256;

    private final int[] tables;
    private final Words reader;

    /** @param columns the image of each bit of a key */
    private LinearMap(int[] columns) {
        int length = columns.length / Long.SIZE;
        int[] used = new int[length];
        for (int bit = 0; bit < columns.length; bit++) used[bit >> 6] |= columns[bit] == 0 ? 0 : 1 << ((bit >> 3) & 7);
        int count = 0;
        for (int bytes : used) count += Integer.bitCount(bytes);
        int[] all = Arrays.copyOf(used, length + TABLE * count);
        for (int bit = 0, at = length; bit < columns.length; bit += 8) {
            if (((used[bit >> 6] >> ((bit >> 3) & 7)) & 1) == 0) continue;
            fill(all, at, columns, bit);
            at += TABLE;
        }
        tables = all;
        reader = index -> all[index];
    }

    public static int mostInts(int length) {
        return length * (1 + Long.BYTES * TABLE);
    }

    /** The map whose bit j says whether a key anticommutes with probe j. */
    public static LinearMap ofProbes(int length, List<long[]> probes) {
        int[] columns = new int[Long.SIZE * length];
        for (int j = 0; j < probes.size(); j++) {
            for (int w = 0; w < length; w++) {
                for (long rest = probes.get(j)[w]; rest != 0; rest &= rest - 1) {
                    columns[Long.SIZE * (w ^ 1) + Long.numberOfTrailingZeros(rest)] |= 1 << j;
                }
            }
        }
        return new LinearMap(columns);
    }

    public static LinearMap random(int length, long seed) {
        int[] columns = new int[Long.SIZE * length];
        for (int bit = 0; bit < columns.length; bit++) columns[bit] = (int) Keys.random(seed, bit);
        return new LinearMap(columns);
    }

    /** Kernels call this. */
    public static int apply(Words tables, long[] key) {
        int image = 0;
        for (int w = 0, at = key.length; w < key.length; w++) {
            for (int rest = (int) tables.get(w); rest != 0; rest &= rest - 1, at += TABLE) {
                image ^= (int)
                        tables.get(at + ((int) (key[w] >>> (8 * Integer.numberOfTrailingZeros(rest))) & (TABLE - 1)));
            }
        }
        return image;
    }

    public int apply(long[] key) {
        return apply(reader, key);
    }

    public int[] tables() {
        return tables;
    }

    private static void fill(int[] table, int at, int[] columns, int first) {
        for (int k = 0; k < 8; k++) {
            int half = 1 << k;
            int column = columns[first + k];
            System.arraycopy(table, at, table, at + half, half);
            for (int v = half; v < 2 * half && column != 0; v++) table[at + v] ^= column;
        }
    }
}
