package dev.gatun.pauli;

import dev.gatun.Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** IBM's kicked Ising circuit. */
final class Ising {
    static final int QUBITS = 127;
    static final double KICK = 7 * Math.PI / 32;
    static final PauliSum Z62 = PauliSum.parse(QUBITS, "Z62");

    private Ising() {}

    /** Numbers the sites of a drawing in reading order, and joins neighbours. */
    static List<List<Integer>> edges() {
        List<String> drawing = new ArrayList<>();
        for (int row = 0; row < 7; row++) {
            drawing.add((row == 6 ? " " : "o") + "o".repeat(13) + (row == 0 ? " " : "o"));
            drawing.add(row == 6 ? " ".repeat(15) : row % 2 == 0 ? "o   o   o   o  " : "  o   o   o   o");
        }
        String sites = String.join(" ", drawing) + " ";
        IntUnaryOperator number = at -> sites.substring(0, at).replace(" ", "").length();
        List<List<Integer>> edges = new ArrayList<>();
        for (int at = sites.indexOf('o'); at >= 0; at = sites.indexOf('o', at + 1)) {
            for (int next : new int[] {at + 1, at + 16}) {
                if (sites.charAt(next) == 'o') edges.add(List.of(number.applyAsInt(at), number.applyAsInt(next)));
            }
        }
        return edges;
    }

    static Circuit circuit(int steps, double kick) {
        Circuit.Builder step = Circuit.builder(QUBITS);
        for (int qubit = 0; qubit < QUBITS; qubit++) step.rx(qubit, kick);
        for (List<Integer> edge : edges()) step.rzz(edge.get(0), edge.get(1), -Math.PI / 2);
        Circuit.Builder all = Circuit.builder(QUBITS);
        for (int k = 0; k < steps; k++) all.append(step.build());
        return all.build();
    }

    /** With the first kicks as the state, which is exact and saves the gates that make the most terms. */
    static double value(Device device, int steps, double kick, PauliSum observable, double cutoff) {
        double[][] kicked = new double[QUBITS][];
        Arrays.fill(kicked, new double[] {0, -Math.sin(kick), Math.cos(kick)});
        Circuit whole = circuit(steps, kick);
        return Placement.on(device)
                .expectation(
                        whole.slice(QUBITS, whole.size()), observable, State.product(kicked), Truncation.cutoff(cutoff))
                .value();
    }
}
