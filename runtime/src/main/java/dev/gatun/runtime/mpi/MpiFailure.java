package dev.gatun.runtime.mpi;

/** MPI could not start, or a call did not end well. */
public final class MpiFailure extends RuntimeException {
    MpiFailure(String message) {
        super(message);
    }
}
