package dev.gatun.collectives;

/** A call of a {@link Communicator} could not end, because another rank left, stopped or made a different call, or MPI failed. */
public final class CollectiveException extends RuntimeException {
    CollectiveException(String message) {
        super(message);
    }
}
