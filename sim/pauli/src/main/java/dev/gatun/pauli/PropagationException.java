package dev.gatun.pauli;

import dev.gatun.DeviceOutOfMemoryException;
import java.util.Objects;

/**
 * A propagation stopped before its last gate. The cause is what a device, a checkpoint, the communicator or a listener threw, or an {@link InterruptedException}.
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

    static PropagationException of(String who, Failure failure, Progress agreed, boolean resumable) {
        Progress progress =
                new Progress(failure.gates(), agreed.gates(), agreed.terms(), agreed.peakTerms(), agreed.droppedNorm());
        String when = " after gate " + progress.gatesApplied() + " of " + progress.gates() + ", with "
                + progress.terms() + " terms: ";
        Throwable cause = failure.reason();
        if (cause instanceof DeviceOutOfMemoryException lack) {
            String need = "it needs " + lack.requested() + " more bytes, with " + lack.inUse() + " of "
                    + lack.capacity() + " in use. Truncate harder, or give it more memory.";
            return new PropagationOutOfMemoryException(
                    who + " ran out of memory" + when + need, cause, failure.rank(), progress, resumable);
        }
        String why = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        return new PropagationException(who + " stopped" + when + why, cause, failure.rank(), progress, resumable);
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
