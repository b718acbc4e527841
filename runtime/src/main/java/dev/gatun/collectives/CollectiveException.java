package dev.gatun.collectives;

/** A call of a {@link Communicator} could not end, because another rank left or made a different call. */
public final class CollectiveException extends RuntimeException {
    CollectiveException(String message) {
        super(message);
    }
}
