package dev.gatun.pauli.algebra;

/** A key, or minus it. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Signed(long[] key, boolean negative) {
    public Signed negatedIf(boolean flip) {
        return flip ? new Signed(key, !negative) : this;
    }

    /** The {@linkplain Keys#isNegative Hermitian product}, with this on the left. */
    public Signed times(Signed right) {
        long[] product = Keys.xor(key, right.key);
        return new Signed(product, Keys.isNegative(key, product) ^ negative ^ right.negative);
    }
}
