package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Keys;

/** A circuit that a sum goes through, and how far it has come. */
record Trip(Circuit circuit, Direction direction, Progress progress) {
    Trip after(Progress further) {
        return new Trip(circuit, direction, further);
    }

    /** Of the circuit and the direction. Checkpoints keep it. */
    long fingerprint() {
        long hash = Keys.random(circuit.size(), direction == Direction.BACKWARDS ? 0 : 1);
        for (int k = 0; k < circuit.size(); k++) hash = circuit.gate(k).fingerprint(hash);
        return hash;
    }
}
