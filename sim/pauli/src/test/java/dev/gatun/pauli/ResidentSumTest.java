package dev.gatun.pauli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.compile.WarmUp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ResidentSumTest {
    private final Placement placement = Placement.on(Devices.one());

    private double value(Circuit.Builder circuit, String observable, Truncation policy) {
        return placement
                .expectation(circuit.build(), PauliSum.parse(127, observable), State.zero(), policy)
                .value();
    }

    /** Each of these was once wrong in another engine. */
    @Test
    void smallCasesHaveTheirTextbookValues() {
        Noise damping = Noise.amplitudeDamping(0.36);
        assertEquals(-1, value(Circuit.builder(1).y(0), "Z0", Truncation.none()));
        assertEquals(0.4, value(Circuit.builder(1).h(0).noise(damping, 0), "0.5 X0", Truncation.none()), 1e-15);
        assertEquals(-0.28, value(Circuit.builder(1).x(0).noise(damping, 0), "Z0", Truncation.none()), 1e-15);
        assertEquals(1, value(Circuit.builder(4), "Z0 Z1 Z2 Z3", Truncation.maxWeight(4)));
        assertEquals(1, value(Circuit.builder(2).z(0), "0.25*Z0 + Z1", Truncation.cutoff(0.25)));
        assertEquals(1, value(Circuit.builder(2), "0.25*Z0 + Z1", Truncation.cutoff(0.25)));
        try (ResidentSum sum = placement.scatter(PauliSum.parse(127, "X0"))) {
            for (String expected : List.of("Y0", "-X0")) {
                sum.propagate(Circuit.builder(1).s(0).build(), Direction.FORWARDS, Truncation.none());
                assertEquals(PauliSum.parse(127, expected), sum.gather());
            }
        }
    }

    @Test
    void aCutoffAboveEveryCoefficientGivesZeroAndAWarning() {
        List<String> warnings = new ArrayList<>();
        PropagationOptions options =
                PropagationOptions.of(Truncation.cutoff(1e9)).withWarnings(warnings::add);
        Estimate estimate = placement.expectation(Ising.circuit(1, 0.3), Ising.Z62, State.zero(), options);
        assertEquals(
                List.of(0.0, 1.0),
                List.of(estimate.value(), estimate.propagation().droppedNorm()));
        assertEquals(List.of("The truncation cutoff(1.0E9) dropped every term, so every result is 0"), warnings);
    }

    @Test
    void aSmallTermJoinsTheFirstGatesResultBeforeItIsTruncated() {
        PauliSum sum = placement.propagate(
                Circuit.builder(1).rx(0, 0.3).build(),
                PauliSum.parse(127, "Z0 + 0.01 Y0 + 0.01 Z5"),
                Direction.BACKWARDS,
                Truncation.cutoff(0.1));
        assertEquals(2, sum.size());
        assertEquals(Math.sin(0.3) + 0.01 * Math.cos(0.3), sum.coefficient(PauliString.parse("Y0")), 1e-16);
    }

    @Test
    void veryLargeAndVerySmallSumsKeepTheirDigits() {
        for (double scale : new double[] {1e-200, 1e-7, 3e5, 1e200}) {
            try (ResidentSum sum = placement.scatter(
                    PauliSum.parse(127, "3 Z0 + 4 Z1 Z2 + 12 X3").times(scale))) {
                assertEquals(7, sum.expectation(State.zero()) / scale, 1e-14);
                assertEquals(13, sum.norm() / scale, 1e-14);
            }
        }
    }

    @Test
    void aLargeSumComesBackWholeAndItsStorageShrinksWithIt() {
        Random random = new Random(1);
        PauliSum.Builder builder = PauliSum.builder(127);
        for (int k = 0; k < 100_000; k++) {
            builder.add(
                    random.nextGaussian(),
                    PauliString.of(
                            "XYZX", random.ints(0, 127).distinct().limit(4).toArray()));
        }
        PauliSum large = builder.build();
        try (ResidentSum sum = placement.scatter(large)) {
            assertEquals(large, sum.gather());
            sum.propagate(Ising.circuit(1, 0.3), Direction.BACKWARDS, Truncation.cutoff(2));
            long before = sum.drainStatistics().getFirst().peakBytes();
            assertTrue(10 * sum.drainStatistics().getFirst().peakBytes() < before);
            assertEquals(sum.size(), sum.gather().size());
        }
    }

    @Test
    void partitionsOnDifferentDevicesAndWithGivenRowsAgreeToTheBit() {
        Circuit circuit = Ising.circuit(6, Ising.KICK);
        Truncation policy = Truncation.cutoff(1e-3);
        PauliSum expected = placement.propagate(circuit, Ising.Z62, Direction.BACKWARDS, policy);
        Placement mixed = Placement.on(Devices.one(), Devices.get("jvm"));
        int[] halves = IntStream.range(0, 127).map(qubit -> qubit / 63 % 2).toArray();
        for (Partitioning split : List.of(
                Partitioning.seeded(9), Partitioning.cut(halves), Partitioning.rows(PauliString.parse("Z61 Y63")))) {
            assertEquals(
                    expected, mixed.withPartitioning(split).propagate(circuit, Ising.Z62, Direction.BACKWARDS, policy));
        }
    }

    @Test
    void progressRisesToTheEndAndStatisticsDrain() {
        List<Progress> seen = new ArrayList<>();
        try (ResidentSum sum = Devices.placement(Devices.one(), 2).scatter(Ising.Z62)) {
            PropagationOptions options = PropagationOptions.of(Truncation.cutoff(1e-3))
                    .withProgress(seen::add)
                    .withTimedPhases(true);
            Progress end = sum.propagate(Ising.circuit(8, Ising.KICK), Direction.BACKWARDS, options);
            List<Integer> gates = seen.stream().map(Progress::gatesApplied).toList();
            assertEquals(gates.stream().distinct().sorted().toList(), gates);
            assertTrue(gates.size() > 3);
            assertEquals(end.toString(), seen.getLast().toString());
            List<PartitionStatistics> both = sum.drainStatistics();
            assertEquals(end.terms(), both.get(0).terms() + both.get(1).terms());
            assertTrue(
                    both.get(1).bytesSent() > 0 && both.get(1).time(Phase.MERGE).isPositive());
            assertEquals(0, sum.drainStatistics().get(1).count(Phase.MERGE));
        }
    }

    @Test
    void aWarmUpPassComputesTheRealResult() {
        List<Double> values = new ArrayList<>();
        WarmUp.run(() -> values.add(value(Circuit.builder(1).rx(0, 1), "Z0", Truncation.none())), _ -> {});
        assertEquals(Collections.nCopies(2, StrictMath.cos(1)), values);
    }

    @Test
    void whatCannotRunIsRefusedBeforeTheFirstGate() {
        Device device = Devices.one();
        PauliSum start = PauliSum.parse(127, "Z0");
        Placement two = Placement.on(device, device);
        try (ResidentSum sum = two.scatter(start)) {
            Map<String, Executable> calls = Map.of(
                    "1, 2, 4, 8", () -> Placement.on(device, device, device),
                    "need 1 rows, not 2",
                            () -> two.withPartitioning(
                                            Partitioning.rows(PauliString.parse("X0"), PauliString.parse("Z0")))
                                    .scatter(start),
                    "product of others",
                            () -> Partitioning.rows(
                                    PauliString.parse("X0"), PauliString.parse("Z0"), PauliString.parse("Y0")),
                    "The cut has 2 qubits",
                            () -> two.withPartitioning(Partitioning.cut(0, 1)).scatter(start),
                    "in region 2",
                            () -> two.withPartitioning(Partitioning.cut(0, 2)).scatter(PauliSum.parse(2, "Z0")),
                    "The circuit has 128",
                            () -> sum.propagate(
                                    Circuit.builder(128).x(0).build(), Direction.FORWARDS, Truncation.none()),
                    "The state has 2", () -> sum.expectation(State.of("0+")),
                    "The sum has 3", () -> sum.overlap(PauliSum.parse(3, "Z0")));
            calls.forEach((part, call) -> {
                String message =
                        assertThrows(IllegalArgumentException.class, call).getMessage();
                assertTrue(message.contains(part), message);
            });
            assertEquals(start, sum.gather());
            sum.close();
            assertThrows(IllegalStateException.class, sum::norm);
        }
    }
}
