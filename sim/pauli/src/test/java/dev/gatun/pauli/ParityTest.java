package dev.gatun.pauli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 127-qubit circuit against others' results. */
class ParityTest {
    private record Row(int log2, double value, long finalTerms, long peakTerms) {}

    /** As paulistrings-rs (lkdvos; MIT or Apache-2.0) publishes them, for Z62 after 20 steps. */
    private static final List<Row> ROWS = List.of(
            new Row(8, 0.520968403928, 363, 1838),
            new Row(10, 0.395887579771, 8046, 17_659),
            new Row(12, 0.246415020524, 138_220, 204_728),
            new Row(14, 0.253480590101, 2_441_936, 3_108_582),
            new Row(16, 0.397165406356, 38_791_218, 45_418_769));

    static Stream<Object[]> runs() {
        int most = Integer.getInteger("gatun.test.pauliRows", ROWS.size());
        return Devices.all().stream().flatMap(device -> {
            int rows = device.equals("cuda:0") ? 5 : device.equals("cpu") ? 3 : 1;
            return IntStream.range(0, Math.min(rows, most))
                    .boxed()
                    .flatMap(row -> Stream.of(1, 2, 4)
                            .limit(Devices.usual().contains(device) ? 3 : 1)
                            .map(partitions ->
                                    new Object[] {device, ROWS.get(row).log2(), partitions}));
        });
    }

    @ParameterizedTest(name = "{0}, 2^-{1}, {2} partitions")
    @MethodSource("runs")
    void theValueAndBothCountsAreThePublishedOnes(String device, int log2, int partitions) {
        Row row = ROWS.get((log2 - 8) / 2);
        try (ResidentSum sum =
                Devices.placement(Devices.get(device), partitions).scatter(Ising.Z62)) {
            Progress end = sum.propagate(
                    Ising.circuit(20, Ising.KICK), Direction.BACKWARDS, Truncation.cutoff(Math.scalb(1.0, -log2)));
            assertEquals(row.value(), sum.expectation(State.zero()), 1e-9);
            assertEquals(List.of(row.finalTerms(), row.peakTerms()), List.of(end.terms(), end.peakTerms()));
            if (log2 > 8) assertEquals(1, Math.hypot(sum.norm(), end.droppedNorm()), 1e-12);
        }
    }

    @Test
    void theLatticeAndTheRowsAreThoseOfTheReferenceData() {
        assertEquals(
                ReferenceData.rows("edges.csv").stream()
                        .map(edge -> List.of(Integer.valueOf(edge[0]), Integer.valueOf(edge[1])))
                        .toList(),
                Ising.edges());
        assertEquals(
                ROWS,
                ReferenceData.rows("truncated_parity.csv").stream()
                        .map(row -> new Row(
                                -Math.getExponent(Double.parseDouble(row[2])),
                                Double.parseDouble(row[3]),
                                Long.parseLong(row[4]),
                                Long.parseLong(row[5])))
                        .toList());
    }

    @Test
    void fiveStepsGiveTheExactZ62() {
        for (String[] row : ReferenceData.rows("z62_5steps.csv")) {
            assertEquals(
                    Double.parseDouble(row[1]),
                    Ising.value(Devices.one(), 5, Double.parseDouble(row[0]), Ising.Z62, 0),
                    1e-11,
                    row[0]);
        }
    }

    @Test
    void fiveStepsGiveTheExactMagnetisation() {
        PauliSum.Builder mean = PauliSum.builder(Ising.QUBITS);
        for (int qubit = 0; qubit < Ising.QUBITS; qubit++) mean.add(1.0 / Ising.QUBITS, "Z" + qubit);
        for (String[] row : ReferenceData.rows("exact.csv")) {
            assertEquals(
                    Double.parseDouble(row[2]),
                    Ising.value(Devices.one(), 5, Double.parseDouble(row[1]), mean.build(), 0),
                    1e-9,
                    row[0]);
        }
    }

    @Test
    void fittedRowsLeaveFewGatesRemoteAndBalanceTheTerms() {
        Circuit circuit = Ising.circuit(20, Ising.KICK);
        Placement placement =
                Devices.placement(Devices.one(), 4).withPartitioning(Partitioning.fitted(circuit, Direction.BACKWARDS));
        try (ResidentSum sum = placement.scatter(Ising.Z62)) {
            assertEquals(
                    8046,
                    sum.propagate(circuit, Direction.BACKWARDS, Truncation.cutoff(0x1p-10))
                            .terms());
            for (PartitionStatistics partition : sum.drainStatistics()) {
                assertTrue(
                        partition.remoteGates() > 0 && 3 * partition.remoteGates() < partition.localGates(),
                        partition::toString);
                assertTrue(partition.terms() < 0.35 * 8046, partition::toString);
            }
        }
    }
}
