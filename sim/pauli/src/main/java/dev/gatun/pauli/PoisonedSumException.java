package dev.gatun.pauli;

/** A sum was used after a failure had left its partitions at different gates. {@link ResidentSum#scatter} makes it usable again. */
public final class PoisonedSumException extends IllegalStateException {
    private final int rank;
    private final int gatesApplied;

    PoisonedSumException(int rank, int gatesApplied, Throwable cause) {
        super(
                "The sum is poisoned: partition " + rank + " failed after gate " + gatesApplied + ". Scatter it again.",
                cause);
        this.rank = rank;
        this.gatesApplied = gatesApplied;
    }

    /** {@return the lowest number among the partitions that failed} */
    public int rank() {
        return rank;
    }

    /** {@return how many gates of its circuit that partition had applied} */
    public int gatesApplied() {
        return gatesApplied;
    }
}
