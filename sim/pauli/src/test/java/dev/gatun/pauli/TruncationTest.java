package dev.gatun.pauli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each policy against a plain vector of all 4^7 coefficients, which is truncated after every gate. */
class TruncationTest {
    private static final int SITES = 7;
    private static final List<String> STRINGS = Matrix.strings(SITES);

    /** The oracle has residues of rounding where the engine has exact zeros. */
    private static final double RESIDUE = 1e-13;

    /** Zeroes what it does not keep. */
    record Policy(Truncation truncation, UnaryOperator<double[]> oracle) {
        Policy and(Policy next) {
            return new Policy(truncation.and(next.truncation), sum -> next.oracle.apply(oracle.apply(sum)));
        }

        Policy or(Policy other) {
            return new Policy(truncation.or(other.truncation), sum -> {
                double[] first = oracle.apply(sum);
                double[] second = other.oracle.apply(sum);
                return keep(sum, k -> first[k] != 0 || second[k] != 0);
            });
        }

        @Override
        public String toString() {
            return truncation.toString();
        }
    }

    static Stream<Object[]> settings() {
        List<Policy> policies = List.of(
                cutoff(1e-9),
                cutoff(2e-3),
                weight(4),
                top(3000),
                approximateTop(3000),
                cutoff(1e-3).and(weight(5)),
                weight(5).and(top(500)),
                top(500).and(weight(5)),
                cutoff(0.02).or(weight(3)),
                weight(2).or(cutoff(1e-3).and(approximateTop(100))),
                cutoff(0.05).or(top(40)));
        return Devices.usual().stream()
                .flatMap(device -> IntStream.range(0, policies.size())
                        .filter(k -> !device.equals("jvm") || Devices.FULL || k % 3 == 0)
                        .mapToObj(k -> new Object[] {device, policies.get(k), k}));
    }

    @ParameterizedTest(name = "{0}, {1}")
    @MethodSource("settings")
    void everyTermAndCountIsTheOracles(String device, Policy policy, int seed) {
        RandomCircuit circuit = new RandomCircuit(seed, SITES, 127).add(70, true);
        Direction direction = seed % 2 == 0 ? Direction.BACKWARDS : Direction.FORWARDS;
        double[] vector = new double[STRINGS.size()];
        PauliSum.Builder start = PauliSum.builder(127);
        for (int k : circuit.random.ints(0, vector.length).distinct().limit(600).toArray()) {
            vector[k] = Math.pow(circuit.random.nextGaussian(), 3) / 10;
            start.add(vector[k], circuit.string(STRINGS.get(k)));
        }
        // A first call with no weight cap leaves Cliffords absorbed, which a later cap must see through.
        Circuit whole = circuit.build();
        Circuit opening = direction == Direction.FORWARDS ? whole.slice(0, 8) : whole.slice(62, 70);
        Circuit rest = direction == Direction.FORWARDS ? whole.slice(8, 70) : whole.slice(0, 62);
        List<RandomCircuit.Step> steps = direction == Direction.FORWARDS ? circuit.steps : circuit.steps.reversed();
        long peak = 0;
        double dropped = 0;
        for (int k = 0; k < steps.size(); k++) {
            double[] full = apply(steps.get(k), direction, vector);
            vector = k < 8 ? full : policy.oracle().apply(full);
            for (int j = 0; j < full.length; j++) dropped += Math.pow(full[j] - vector[j], 2);
            if (k >= 8) peak = Math.max(peak, count(vector));
        }
        PauliSum first = null;
        for (int partitions : new int[] {1, 4}) {
            try (ResidentSum sum =
                    Devices.placement(Devices.get(device), partitions).scatter(start.build())) {
                sum.propagate(opening, direction, Truncation.cutoff(RESIDUE));
                Progress end = sum.propagate(
                        rest, direction, Truncation.cutoff(RESIDUE).and(policy.truncation()));
                assertEquals(List.of(count(vector), peak), List.of(end.terms(), end.peakTerms()));
                assertEquals(Math.sqrt(dropped), end.droppedNorm(), 1e-9);
                PauliSum gathered = sum.gather();
                for (int k = 0; k < vector.length; k++) {
                    assertEquals(vector[k], gathered.coefficient(circuit.string(STRINGS.get(k))), 1e-11);
                }
                first = first == null ? gathered : first;
                assertEquals(first, gathered);
            }
        }
    }

    @Test
    void tiesAreBrokenTheSameWayWithAnySplit() {
        PauliSum.Builder equal = PauliSum.builder(127);
        for (int qubit = 0; qubit < 127; qubit++) equal.add(qubit % 2 == 0 ? 0.5 : -0.5, "Z" + qubit);
        Set<PauliSum> results = new HashSet<>();
        for (int partitions : new int[] {1, 2, 8}) results.add(truncate(equal.build(), Truncation.top(50), partitions));
        assertEquals(List.of(50), results.stream().map(PauliSum::size).toList());
        int approximate =
                truncate(equal.build(), Truncation.approximateTop(50), 2).size();
        assertTrue(approximate > 0 && approximate <= 50, "" + approximate);
    }

    @Test
    void aCollapseDrawsByTheSquareAndKeepsTheNorm() {
        PauliSum sum = PauliSum.parse(127, "3*X0 - 4*Z100 + 0.001*Y5");
        int large = 0;
        for (int seed = 0; seed < 300; seed++) {
            PauliSum drawn = truncate(sum, Truncation.cutoff(0.01).and(Truncation.collapse(1, seed)), 1);
            assertTrue(
                    Set.of(PauliSum.parse(127, "5*X0"), PauliSum.parse(127, "-5*Z100"))
                            .contains(drawn),
                    drawn::toString);
            large += drawn.coefficient(PauliString.parse("Z100")) == 0 ? 0 : 1;
            if (seed < 5)
                assertEquals(drawn, truncate(sum, Truncation.cutoff(0.01).and(Truncation.collapse(1, seed)), 4));
        }
        assertEquals(300 * 0.64, large, 20);
        assertEquals(
                2,
                truncate(sum, Truncation.cutoff(0.01).and(Truncation.collapse(2, 0)), 1)
                        .size());
    }

    @Test
    void aCollapsingRunStaysUnderItsLimitWithItsNorm() {
        try (ResidentSum sum = Devices.placement(Devices.one(), 2).scatter(Ising.Z62)) {
            Progress end =
                    sum.propagate(Ising.circuit(8, Ising.KICK), Direction.BACKWARDS, Truncation.collapse(500, 1));
            assertTrue(end.peakTerms() > 250 && end.peakTerms() <= 500, end::toString);
            assertEquals(1, sum.norm(), 1e-12);
        }
    }

    @Test
    void policiesThatMeanNothingAreRefused() {
        Truncation collapse = Truncation.collapse(5, 0);
        for (Executable call : List.<Executable>of(
                () -> Truncation.cutoff(-1),
                () -> Truncation.cutoff(Double.NaN),
                () -> Truncation.top(0),
                () -> Truncation.maxWeight(-1),
                () -> collapse.and(Truncation.none()),
                () -> Truncation.none().or(collapse),
                () -> Stream.generate(Truncation::none)
                        .limit(65)
                        .reduce(Truncation::or)
                        .orElseThrow())) {
            assertThrows(IllegalArgumentException.class, call);
        }
    }

    private static PauliSum truncate(PauliSum sum, Truncation policy, int partitions) {
        return Devices.placement(Devices.one(), partitions)
                .propagate(Circuit.builder(1).build(), sum, Direction.BACKWARDS, policy);
    }

    private static double[] apply(RandomCircuit.Step step, Direction direction, double[] vector) {
        int[] sites = step.sites();
        List<Matrix> local =
                Matrix.strings(sites.length).stream().map(Matrix::pauli).toList();
        int[] offsets = new int[local.size()];
        for (int k = 0; k < offsets.length; k++) {
            for (int j = 0; j < sites.length; j++)
                offsets[k] |= ((k >> (2 * (sites.length - 1 - j))) & 3) << (2 * (SITES - 1 - sites[j]));
        }
        double[] result = new double[vector.length];
        for (int from = 0; from < offsets.length; from++) {
            Matrix image = step.apply(local.get(from), direction, k -> k);
            for (int to = 0; to < offsets.length; to++) {
                double share = image.traceWith(local.get(to)) / image.side;
                for (int rest = 0; rest < vector.length && Math.abs(share) > 1e-14; rest++) {
                    if ((rest & offsets[offsets.length - 1]) == 0)
                        result[rest | offsets[to]] += share * vector[rest | offsets[from]];
                }
            }
        }
        return keep(result, k -> Math.abs(result[k]) > RESIDUE);
    }

    private static long count(double[] vector) {
        return Arrays.stream(vector).filter(value -> value != 0).count();
    }

    private static double[] keep(double[] sum, IntPredicate kept) {
        return IntStream.range(0, sum.length)
                .mapToDouble(k -> kept.test(k) ? sum[k] : 0)
                .toArray();
    }

    private static Policy cutoff(double cutoff) {
        return new Policy(Truncation.cutoff(cutoff), sum -> keep(sum, k -> Math.abs(sum[k]) > cutoff));
    }

    private static Policy weight(int most) {
        return new Policy(
                Truncation.maxWeight(most), sum -> keep(sum, k -> Integer.bitCount((k | (k >> 1)) & 0x5555) <= most));
    }

    private static Policy top(int count) {
        return new Policy(Truncation.top(count), sum -> {
            double firstOut = magnitude(sum, count);
            return keep(sum, k -> Math.abs(sum[k]) > firstOut);
        });
    }

    private static Policy approximateTop(int count) {
        return new Policy(Truncation.approximateTop(count), sum -> {
            int octaveOut = Math.getExponent(magnitude(sum, count));
            return keep(sum, k -> Math.getExponent(sum[k]) > octaveOut);
        });
    }

    private static double magnitude(double[] sum, int larger) {
        return Arrays.stream(sum).map(Math::abs).sorted().toArray()[sum.length - 1 - larger];
    }
}
