package dev.gatun.pauli;

import static org.junit.jupiter.api.Assertions.assertSame;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A seeded circuit with every kind of gate, and the same as Kraus matrices. Its few sites may be any qubits of a wide register. */
final class RandomCircuit {
    @SuppressWarnings("ArrayRecordComponent")
    record Step(List<Matrix> kraus, int[] sites) {
        /** What it makes of an operator on its own sites, or on all of so many. */
        Matrix apply(Matrix operator, Direction direction, UnaryOperator<Matrix> embedding) {
            Matrix sum = new Matrix(operator.side);
            for (Matrix each : kraus) {
                Matrix k = embedding.apply(direction == Direction.FORWARDS ? each : each.adjoint());
                sum = sum.plus(k.times(k.times(operator).adjoint()).adjoint());
            }
            return sum;
        }
    }

    final List<Step> steps = new ArrayList<>();
    final int[] qubits;
    final int width;
    final Random random;
    private final Circuit.Builder builder;

    RandomCircuit(long seed, int sites, int width) {
        this.width = width;
        random = new Random(seed);
        qubits = random.ints(0, width).distinct().limit(sites).toArray();
        builder = Circuit.builder(width);
    }

    Circuit build() {
        return builder.build();
    }

    RandomCircuit add(int gates, boolean noisy) {
        for (int k = 0; k < gates; k++) {
            int kind = random.nextInt(noisy ? 12 : 9);
            if (kind < 3) addClifford();
            else if (kind < 7) addRotation(random.nextDouble(-7, 7));
            else if (kind < 9) addUnitary(kind - 6);
            else addNoise();
        }
        return this;
    }

    void addClifford() {
        int[] at = sites(2);
        int a = qubits[at[0]];
        int b = qubits[at[1]];
        switch (random.nextInt(9)) {
            case 0 -> record(builder.h(a), Matrix.real(1, 1, 1, -1).times(Math.sqrt(0.5), 0), at[0]);
            case 1 ->
                record(
                        builder.s(a),
                        Matrix.real(1, 0, 0, 0).plus(Matrix.real(0, 0, 0, 1).times(0, 1)),
                        at[0]);
            case 2 -> record(builder.y(a), Matrix.pauli("Y"), at[0]);
            case 3 -> record(builder.cx(a, b), Matrix.pauli("X").controlled(), at);
            case 4 -> record(builder.cy(a, b), Matrix.pauli("Y").controlled(), at);
            case 5 -> record(builder.cz(a, b), Matrix.pauli("Z").controlled(), at);
            case 6 -> record(builder.swap(a, b), Matrix.real(1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1), at);
            default -> addRotation(random.nextInt(-5, 6) * Math.PI / 2);
        }
    }

    /** A dense label on the sites as a string on their qubits. */
    PauliString string(String letters) {
        return PauliString.of(letters, qubits);
    }

    String letters(int count) {
        return random.ints(count, 0, 4)
                .mapToObj(k -> "IXYZ".substring(k, k + 1))
                .collect(Collectors.joining());
    }

    /** The density matrix at the end. */
    Matrix evolve(Matrix start) {
        Matrix state = start;
        for (Step step : steps) state = step.apply(state, Direction.FORWARDS, k -> k.on(qubits.length, step.sites()));
        return state;
    }

    private void addRotation(double angle) {
        int[] at = sites(1 + random.nextInt(3));
        String letters = letters(at.length);
        record(builder.rotation(PauliString.of(letters, qubitsOf(at)), angle), Matrix.rotation(letters, angle), at);
    }

    private void addUnitary(int count) {
        int[] at = sites(count);
        Matrix matrix = Matrix.pauli("I".repeat(count));
        for (int k = 1 + random.nextInt(8); k > 0; k--)
            matrix = matrix.times(Matrix.rotation(letters(count), random.nextDouble(7)));
        if (count == 1) builder.unitary(qubits[at[0]], matrix.re, matrix.im);
        else builder.unitary(qubits[at[0]], qubits[at[1]], matrix.re, matrix.im);
        record(builder, matrix, at);
    }

    private void addNoise() {
        double p = random.nextDouble(0.2);
        double[] pair = new double[15];
        Arrays.fill(pair, p / 15);
        switch (random.nextInt(6)) {
            case 0 -> addNoise(Noise.depolarising(p), errors(p / 3, p / 3, p / 3));
            case 1 -> addNoise(Noise.twoQubitDepolarising(p), errors(pair));
            case 2 -> addNoise(Noise.dephasing(p), errors(0, 0, p));
            case 3 -> addNoise(Noise.pauli(p, p / 2, p / 5), errors(p, p / 2, p / 5));
            default ->
                addNoise(
                        Noise.amplitudeDamping(p),
                        List.of(Matrix.real(1, 0, 0, Math.sqrt(1 - p)), Matrix.real(0, Math.sqrt(p), 0, 0)));
        }
    }

    private void addNoise(Noise noise, List<Matrix> kraus) {
        int[] at = sites(noise.qubits());
        builder.noise(noise, qubitsOf(at));
        steps.add(new Step(kraus, at));
    }

    private static List<Matrix> errors(double... chances) {
        List<String> strings = Matrix.strings(chances.length == 3 ? 1 : 2);
        return IntStream.range(0, strings.size())
                .mapToObj(k -> Matrix.pauli(strings.get(k))
                        .times(Math.sqrt(k == 0 ? 1 - Arrays.stream(chances).sum() : chances[k - 1]), 0))
                .toList();
    }

    private void record(Circuit.Builder returned, Matrix unitary, int... at) {
        assertSame(builder, returned);
        steps.add(new Step(List.of(unitary), at));
    }

    private int[] sites(int count) {
        return random.ints(0, qubits.length).distinct().limit(count).toArray();
    }

    private int[] qubitsOf(int[] sites) {
        return Arrays.stream(sites).map(site -> qubits[site]).toArray();
    }
}
