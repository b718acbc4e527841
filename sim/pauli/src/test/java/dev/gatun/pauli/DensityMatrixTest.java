package dev.gatun.pauli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded noisy circuits against a density matrix, on narrow and wide registers and with any split. */
class DensityMatrixTest {
    private static final int SITES = 4;
    private static final int SEEDS = Devices.FULL ? 200 : 12;

    static Stream<Object[]> settings() {
        return Devices.usual().stream()
                .flatMap(device -> Stream.of(127, 1024, 4)
                        .filter(width -> width == 127 || Devices.FULL || device.startsWith("c"))
                        .map(width -> new Object[] {device, width}));
    }

    @ParameterizedTest(name = "{0}, {1} qubits")
    @MethodSource("settings")
    void anObservableHasItsValueInAnyProductState(String device, int width) {
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomCircuit circuit = new RandomCircuit(seed, SITES, width).add(40, true);
            double[][] bloch = new double[width][3];
            Matrix start = Matrix.real(1);
            for (int qubit : circuit.qubits) {
                bloch[qubit] = circuit.random.doubles(3, -0.57, 0.57).toArray();
                Matrix one = Matrix.pauli("I");
                for (int k = 0; k < 3; k++)
                    one = one.plus(Matrix.pauli("XYZ".substring(k, k + 1)).times(bloch[qubit][k], 0));
                start = start.beside(one.times(0.5, 0));
            }
            Matrix end = circuit.evolve(start);
            PauliSum.Builder observable = PauliSum.builder(width);
            double expected = 0;
            for (int k = 0; k < 3; k++) {
                String letters = circuit.letters(SITES);
                double coefficient = circuit.random.nextGaussian();
                observable.add(coefficient, circuit.string(letters));
                expected += coefficient * end.traceWith(Matrix.pauli(letters));
            }
            try (ResidentSum sum =
                    Devices.placement(Devices.get(device), 1 << (seed % 3)).scatter(observable.build())) {
                Circuit whole = circuit.build();
                sum.propagate(whole.slice(25, 40), Direction.BACKWARDS, Truncation.none());
                sum.propagate(whole.slice(0, 25), Direction.BACKWARDS, Truncation.none());
                assertEquals(expected, sum.expectation(State.product(bloch)), 1e-12, "seed " + seed);
                assertEquals(sum.expectation(State.product(bloch)), sum.gather().expectation(State.product(bloch)));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("dev.gatun.pauli.Devices#usual")
    void aStateGoesForwardsAndItsOverlapsAreExpectationValues(String device) {
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomCircuit circuit = new RandomCircuit(seed, SITES, 127).add(30, true);
            Matrix end = circuit.evolve(zeroState());
            PauliSum.Builder start = PauliSum.builder(127);
            for (String letters : Matrix.strings(SITES))
                start.add(letters.matches("[IZ]*") ? 1 : 0, circuit.string(letters));
            try (ResidentSum sum =
                    Devices.placement(Devices.get(device), 1 << (seed % 3)).scatter(start.build())) {
                sum.propagate(circuit.build(), Direction.FORWARDS, Truncation.none());
                PauliSum gathered = sum.gather();
                PauliSum.Builder probe = PauliSum.builder(127);
                double overlap = 0;
                for (String letters : Matrix.strings(SITES)) {
                    double expected = end.traceWith(Matrix.pauli(letters));
                    assertEquals(expected, gathered.coefficient(circuit.string(letters)), 1e-12, seed + " " + letters);
                    double weight = circuit.random.nextInt(3) - 1;
                    probe.add(weight, circuit.string(letters));
                    overlap += weight * expected;
                }
                assertEquals(overlap, sum.overlap(probe.build()), 1e-11);
                assertEquals(sum.overlap(probe.build()), gathered.overlap(probe.build()));
                assertEquals(Math.sqrt(16 * end.traceWith(end)), sum.norm(), 1e-12);
                assertEquals(0, sum.overlap(PauliSum.builder(127).build()));
            }
        }
    }

    @Test
    void aStabilizerStateIsTheSameByItsCircuitAndByItsGenerators() {
        Placement placement = Placement.on(Devices.one());
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomCircuit cliffords = new RandomCircuit(seed, SITES, 127);
            for (int k = 0; k < 25; k++) cliffords.addClifford();
            Matrix state = cliffords.evolve(zeroState());
            PauliSum.Builder all = PauliSum.builder(127);
            double expected = 0;
            for (String letters : Matrix.strings(SITES)) {
                double coefficient = cliffords.random.nextGaussian();
                all.add(coefficient, cliffords.string(letters));
                expected += coefficient * state.traceWith(Matrix.pauli(letters));
            }
            PauliSum.Builder zs = PauliSum.builder(127);
            for (int qubit = 0; qubit < 127; qubit++) zs.add(1, "Z" + qubit);
            List<String> generators = new ArrayList<>();
            placement
                    .propagate(cliffords.build(), zs.build(), Direction.FORWARDS, Truncation.none())
                    .forEach((string, sign) -> generators.add((sign < 0 ? "-" : "") + string));
            for (State same : List.of(
                    State.preparedBy(cliffords.build()), State.stabilizedBy(generators.toArray(String[]::new)))) {
                assertEquals(expected, all.build().expectation(same), 1e-12);
                assertEquals(
                        expected,
                        placement
                                .expectation(Circuit.builder(1).build(), all.build(), same, Truncation.none())
                                .value(),
                        1e-12);
            }
        }
    }

    @Test
    void aCircuitAndItsInverseLeaveASumAsItWas() {
        RandomCircuit circuit = new RandomCircuit(1, SITES, 127).add(30, false);
        PauliSum start = PauliSum.builder(127).add(0.5, circuit.string("XYZI")).build();
        Circuit both = Circuit.builder(127)
                .append(circuit.build())
                .append(circuit.build().inverse())
                .build();
        PauliSum end = Placement.on(Devices.one()).propagate(both, start, Direction.FORWARDS, Truncation.cutoff(1e-13));
        assertEquals(1, end.size());
        assertEquals(0.25, end.overlap(start), 1e-12);
    }

    private static Matrix zeroState() {
        Matrix state = new Matrix(1 << SITES);
        state.re[0][0] = 1;
        return state;
    }
}
