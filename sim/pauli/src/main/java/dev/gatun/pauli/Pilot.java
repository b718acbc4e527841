package dev.gatun.pauli;

import dev.gatun.Device;
import dev.gatun.pauli.algebra.Action;
import dev.gatun.pauli.algebra.Gate;
import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.algebra.Tableau;
import dev.gatun.pauli.algebra.Terms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Fits rows to a circuit, from a quick run with a coarse cutoff.
 *
 * <p>Its terms are a sample of the real run's. They show how evenly a row would split those, and how many of them each gate would hit. Each row
 * then gains or loses one bit at a time, while that lowers the predicted time: the load of the fullest partition, times the cost of the hits.
 */
final class Pilot {
    /** As a share of the norm, so the pilot has under 2^18 terms. */
    private static final double CUTOFF = 0x1p-9;

    private static final int MOST_GATES = 20_000;
    private static final int SNAPSHOTS = 6;
    private static final int MOST_SAMPLED = 4096;
    private static final int LEAST_SAMPLED_A_PARTITION = 64;
    private static final int MOST_CANDIDATES = 128;
    private static final int MOST_STEPS = 48;

    /** What a remote hit costs beyond a local one, in local ones. */
    private static final double REMOTE_COST = 1.5;

    /** A worse balance in the sample would risk memory for time. */
    private static final double MOST_LOAD = 1.2;

    private final int length;
    private final int sampled;

    /** For each bit of a key, the terms of the sample that have it. */
    private final BitSet[] termsWith;

    private final BitSet[] masksWith;
    private final double[] hits;

    private Pilot(Terms terms, Circuit circuit, Direction direction) {
        length = terms.length();
        sampled = Math.min(terms.size(), MOST_SAMPLED);
        termsWith = columns(sampled, k -> BitSet.valueOf(terms.key((int) ((long) k * terms.size() / sampled))));
        Map<BitSet, Double> byMask = hitsByMask(circuit, direction);
        List<BitSet> masks = new ArrayList<>(byMask.keySet());
        masksWith = columns(masks.size(), masks::get);
        hits = new double[masks.size()];
        double total = Double.MIN_NORMAL;
        for (double count : byMask.values()) total += count;
        for (int k = 0; k < hits.length; k++) hits[k] = Objects.requireNonNull(byMask.get(masks.get(k))) / total;
    }

    /** Returns null if the sample is too small, or shows nothing better than random rows. */
    static @Nullable List<long[]> rows(Circuit circuit, Direction direction, PauliSum sum, Device device, int count) {
        int gates = Math.min(circuit.size(), MOST_GATES);
        Terms sample = new Terms(Keys.length(sum.qubits()), 0);
        PropagationOptions options =
                PropagationOptions.of(Truncation.cutoff(CUTOFF * sum.norm())).withWarnings(_ -> {});
        try (ResidentSum pilot = Placement.on(device).scatter(sum)) {
            for (int k = 0; k < SNAPSHOTS; k++) {
                pilot.propagate(
                        circuit.run(k * gates / SNAPSHOTS, (k + 1) * gates / SNAPSHOTS, direction), direction, options);
                sample.addAll(pilot.stored());
            }
        }
        sample.canonicalise();
        if (Math.min(sample.size(), MOST_SAMPLED) >> count < LEAST_SAMPLED_A_PARTITION) return null;
        return new Pilot(sample, circuit.run(0, gates, direction), direction).fit(count);
    }

    private BitSet[] columns(int count, IntFunction<BitSet> key) {
        BitSet[] columns = new BitSet[Long.SIZE * length];
        Arrays.setAll(columns, _ -> new BitSet());
        for (int k = 0; k < count; k++) {
            BitSet bits = key.apply(k);
            for (int bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1)) columns[bit].set(k);
        }
        return columns;
    }

    private Map<BitSet, Double> hitsByMask(Circuit circuit, Direction direction) {
        Map<BitSet, Double> byMask = new LinkedHashMap<>();
        Tableau frame = Tableau.identity(length);
        for (int k = 0; k < circuit.size(); k++) {
            Gate gate = circuit.gate(k, direction);
            if (gate.isClifford()) {
                gate.prependInverse(frame, direction == Direction.BACKWARDS);
                continue;
            }
            Action action = gate.action(direction == Direction.BACKWARDS);
            BitSet hit = new BitSet();
            for (int[] probe : action.probes()) {
                BitSet bits = BitSet.valueOf(frame.map(probe).key());
                BitSet odd = new BitSet();
                for (int bit = bits.nextSetBit(0); bit >= 0; bit = bits.nextSetBit(bit + 1))
                    odd.xor(termsWith[bit ^ Long.SIZE]);
                hit.or(odd);
            }
            for (int[] mask : action.masks()) {
                // The real run reaches further than the pilot, so no gate is free.
                byMask.merge(BitSet.valueOf(frame.map(mask).key()), hit.cardinality() + 1.0, Double::sum);
            }
        }
        return byMask;
    }

    private @Nullable List<long[]> fit(int count) {
        List<Integer> candidates = new ArrayList<>();
        for (int bit = 0; bit < termsWith.length; bit++) {
            if (!termsWith[bit].isEmpty()) candidates.add(bit);
        }
        candidates.sort(Comparator.comparingInt(bit -> Math.abs(2 * termsWith[bit].cardinality() - sampled)));
        List<BitSet> cells = List.of(BitSet.valueOf(new long[0]));
        cells.getFirst().set(0, sampled);
        Choice choice = new Choice(new BitSet(), new BitSet(), new BitSet(), 1, 0);
        BitSet remote = new BitSet();
        List<long[]> rows = new ArrayList<>();
        while (rows.size() < count) {
            choice = descend(candidates.subList(0, Math.min(candidates.size(), MOST_CANDIDATES)), cells, remote);
            rows.add(Arrays.copyOf(choice.row().toLongArray(), length));
            remote.or(choice.masks());
            List<BitSet> halves = new ArrayList<>();
            for (BitSet cell : cells) {
                halves.add(combined(cell, choice.terms(), BitSet::and));
                halves.add(combined(cell, choice.terms(), BitSet::andNot));
            }
            cells = halves;
        }
        return choice.load() <= MOST_LOAD && choice.time() < 1 + REMOTE_COST * (1 - Math.scalb(1.0, -count))
                ? rows
                : null;
    }

    /** A row, the terms and the masks that anticommute with it, and what it is predicted to do. */
    private record Choice(BitSet row, BitSet terms, BitSet masks, double load, double time) {}

    private Choice descend(List<Integer> candidates, List<BitSet> cells, BitSet remote) {
        Choice best = new Choice(new BitSet(), new BitSet(), new BitSet(), 2, Double.MAX_VALUE);
        for (int step = 0; step < MOST_STEPS; step++) {
            Choice from = best;
            for (int bit : candidates) {
                Choice next = flip(from, bit, cells, remote);
                if (next.time() < best.time()) best = next;
            }
            if (best.time() > 0.995 * from.time()) break;
        }
        return best;
    }

    private Choice flip(Choice from, int bit, List<BitSet> cells, BitSet remote) {
        BitSet row = (BitSet) from.row().clone();
        row.flip(bit ^ Long.SIZE);
        BitSet terms = combined(from.terms(), termsWith[bit], BitSet::xor);
        BitSet masks = combined(from.masks(), masksWith[bit], BitSet::xor);
        int fullest = 0;
        for (BitSet cell : cells) {
            int odd = combined(cell, terms, BitSet::and).cardinality();
            fullest = Math.max(fullest, Math.max(odd, cell.cardinality() - odd));
        }
        BitSet all = combined(masks, remote, BitSet::or);
        double share = 0;
        for (int k = all.nextSetBit(0); k >= 0; k = all.nextSetBit(k + 1)) share += hits[k];
        double load = 2.0 * cells.size() * fullest / sampled;
        return new Choice(row, terms, masks, load, load * (1 + REMOTE_COST * share));
    }

    private static BitSet combined(BitSet first, BitSet second, BiConsumer<BitSet, BitSet> operation) {
        BitSet result = (BitSet) first.clone();
        operation.accept(result, second);
        return result;
    }
}
