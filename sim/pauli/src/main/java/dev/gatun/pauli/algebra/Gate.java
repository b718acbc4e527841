package dev.gatun.pauli.algebra;

/** A step of a circuit. Going <em>backwards</em> a unitary U makes P into U&dagger;PU, and going forwards into UPU&dagger;. */
public sealed interface Gate permits Rotation, Channel {
    int[] qubits();

    /** Whether it makes each string into one other, with a sign. */
    boolean isClifford();

    boolean isNoise();

    Action action(boolean backwards);

    /** For a Clifford: makes a tableau undo this gate before it does what it did. */
    void prependInverse(Tableau tableau, boolean backwards);

    /** For a unitary. */
    Gate inverse();
}
