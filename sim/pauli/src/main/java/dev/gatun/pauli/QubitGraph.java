package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The qubits that a circuit's gates join, for cutting into regions that meet near an observable. */
final class QubitGraph {
    private final BitSet[] neighbours;
    private final BitSet support = new BitSet();

    QubitGraph(Circuit circuit, PauliSum observable) {
        neighbours = new BitSet[observable.qubits()];
        Arrays.setAll(neighbours, _ -> new BitSet());
        for (int k = 0; k < circuit.size(); k++) {
            int[] qubits = circuit.gate(k).qubits();
            for (int j = 1; j < qubits.length; j++) {
                neighbours[qubits[j]].set(qubits[j - 1]);
                neighbours[qubits[j - 1]].set(qubits[j]);
            }
        }
        for (int factor : Keys.factors(new Frame(observable.terms(observable.qubits())).reach))
            support.set(factor >> 2);
    }

    /** Regions start at the qubits nearest the centre, and each other qubit joins the nearest. */
    int[] regions(int count) {
        int[] regions = new int[neighbours.length];
        List<Integer> near = search(List.of(centre()), new int[regions.length], regions);
        List<Integer> seeds = near.subList(0, Math.min(count, near.size()));
        for (int k = 0; k < seeds.size(); k++) regions[seeds.get(k)] = k;
        search(seeds, new int[regions.length], regions);
        return regions;
    }

    /** The qubit of the observable that is nearest to its others. */
    private int centre() {
        int centre = 0;
        long least = Long.MAX_VALUE;
        for (int qubit : support.stream().toArray()) {
            int[] distances = new int[neighbours.length];
            Arrays.fill(distances, neighbours.length);
            distances[qubit] = 0;
            search(List.of(qubit), distances, new int[distances.length]);
            long sum = support.stream().mapToLong(other -> distances[other]).sum();
            if (sum < least) {
                least = sum;
                centre = qubit;
            }
        }
        return centre;
    }

    /** Breadth first. Each qubit that it reaches gets its distance, and the label of the qubit that led to it. */
    private List<Integer> search(List<Integer> starts, int[] distances, int[] labels) {
        List<Integer> order = new ArrayList<>(starts);
        BitSet seen = new BitSet();
        starts.forEach(seen::set);
        for (int k = 0; k < order.size(); k++) {
            int from = order.get(k);
            BitSet fresh = (BitSet) neighbours[from].clone();
            fresh.andNot(seen);
            seen.or(fresh);
            for (int qubit = fresh.nextSetBit(0); qubit >= 0; qubit = fresh.nextSetBit(qubit + 1)) {
                distances[qubit] = distances[from] + 1;
                labels[qubit] = labels[from];
                order.add(qubit);
            }
        }
        return order;
    }
}
