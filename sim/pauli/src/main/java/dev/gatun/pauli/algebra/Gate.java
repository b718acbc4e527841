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

    /** Mixes what it does into a hash. Checkpoints keep that, so it must not change. */
    long fingerprint(long hash);

    /** The last bits of a number are left out, since they depend on how it was computed. */
    static long mix(long hash, double number) {
        return Keys.random(hash, Math.round(number * 0x1p40));
    }
}
