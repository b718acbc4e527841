package dev.gatun.pauli;

/**
 * A propagation stopped before its last gate. The cause is what a device or a listener threw, or an {@link InterruptedException}.
 *
 * <p>If it {@linkplain #isResumable is resumable}, the sum holds the result of the gates that were applied, and {@link
 * ResidentSum#resume} goes on from there. Otherwise the sum is {@linkplain PoisonedSumException poisoned}.
 */
public sealed class PropagationException extends RuntimeException permits PropagationOutOfMemoryException {
    private final int rank;
    private final transient Progress progress;
    private final boolean resumable;

    PropagationException(String message, Throwable cause, int rank, Progress progress, boolean resumable) {
        super(message, cause);
        this.rank = rank;
        this.progress = progress;
        this.resumable = resumable;
    }

    /** {@return the lowest number among the partitions that failed} */
    public final int rank() {
        return rank;
    }

    /** {@return how far the run got} With several partitions, the counts are those that they last agreed on. */
    public final Progress progress() {
        return progress;
    }

    /** {@return whether the sum is whole} It is after an interrupt, and with one partition unless its device was lost. */
    public final boolean isResumable() {
        return resumable;
    }
}
