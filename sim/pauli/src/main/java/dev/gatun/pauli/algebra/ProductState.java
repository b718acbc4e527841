package dev.gatun.pauli.algebra;

/** The value of a string in a product state, on the host and in kernels. */
public final class ProductState {
    private ProductState() {}

    /** The means are, for each factor, the bits of its expectation value. */
    public static double value(Words means, long[] key) {
        double value = 1;
        for (int w = 0; w < key.length; w += 2) {
            for (long rest = key[w] | key[w + 1]; rest != 0 && value != 0; rest &= rest - 1) {
                int bit = Long.numberOfTrailingZeros(rest);
                value *= Double.longBitsToDouble(
                        means.get(Keys.factor(32 * w + bit, Keys.letter(key[w], key[w + 1], bit))));
            }
        }
        return value;
    }
}
