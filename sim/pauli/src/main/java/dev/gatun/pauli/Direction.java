package dev.gatun.pauli;

/** Which way a sum goes through a circuit. */
public enum Direction {
    /** From the last gate to the first, as an observable does: O becomes U&dagger;OU. */
    BACKWARDS,
    /** From the first gate to the last, as a density operator does: &rho; becomes U&rho;U&dagger;. */
    FORWARDS
}
