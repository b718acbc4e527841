/**
 * Simulates quantum circuits of up to 1,024 qubits by <em>Pauli propagation</em>: an observable is a sum of Pauli strings, each gate
 * makes it into another, and small terms are dropped.
 *
 * {@snippet :
 * Circuit circuit = Circuit.builder(2).h(0).cx(0, 1).rx(1, 0.3).build();
 * PauliSum observable = PauliSum.parse(2, "0.5*Z0 Z1 - X1");
 * try (Device device = Device.best()) {
 *     Estimate estimate = Placement.on(device).expectation(circuit, observable, State.zero(), Truncation.cutoff(1e-6));
 *     System.out.println(estimate.value() + ", with a dropped norm of " + estimate.propagation().droppedNorm());
 * }
 * }
 *
 * <p>A {@link dev.gatun.pauli.ResidentSum} stays on its devices between circuits.
 *
 * <h2>Conventions</h2>
 *
 * A rotation is exp(-i t G / 2). In a dense label the leftmost letter is qubit 0. After each gate equal strings are summed, and then the
 * {@link dev.gatun.pauli.Truncation} is applied. Every result has the same bits on each device and with any number of partitions.
 *
 * <p>Strings, sums, circuits, states and options are immutable. No argument may be null.
 */
@NullMarked
package dev.gatun.pauli;

import org.jspecify.annotations.NullMarked;
