package dev.gatun.pauli;

import dev.gatun.Device;
import dev.gatun.LongArray;
import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.algebra.Tableau;
import dev.gatun.pauli.algebra.Terms;
import dev.gatun.pauli.store.Meter;
import dev.gatun.pauli.store.Rule;
import dev.gatun.pauli.store.Store;
import java.util.Arrays;

/** The terms of a resident sum that one rank owns, and what that rank does with them. Methods that all ranks must call say so. */
final class Partition {
    private final Team team;
    private final Device device;
    private final int qubits;
    private final long[][] rows;
    private final boolean callers;
    private final Store store;
    private Frame frame;
    private PartitionStatistics statistics = new PartitionStatistics();

    /** @param callers whether it runs on the caller's thread */
    Partition(Team team, Device device, int qubits, long[][] rows, boolean callers) {
        this.team = team;
        this.device = device;
        this.qubits = qubits;
        this.rows = rows;
        this.callers = callers;
        frame = new Frame(new Terms(Keys.length(qubits), 0));
        store = new Store(device, Keys.length(qubits));
    }

    Team team() {
        return team;
    }

    Store store() {
        return store;
    }

    Frame frame() {
        return frame;
    }

    boolean isCallers() {
        return callers;
    }

    PartitionStatistics statistics() {
        return statistics;
    }

    PartitionStatistics drainStatistics() {
        PartitionStatistics drained = statistics;
        statistics = new PartitionStatistics();
        drained.rank = team.rank();
        drained.device = device.name();
        drained.terms = store.size();
        drained.peakBytes = store.memory().drainPeak();
        return drained;
    }

    /** The rank that a stored key belongs to. */
    int owner(long[] key) {
        int owner = 0;
        for (int j = 0; j < rows.length; j++) owner |= Keys.anticommute(rows[j], key) ? 1 << j : 0;
        return owner;
    }

    LongArray upload(long[] values) {
        return store.memory().copyOf(values, values.length);
    }

    /** Keeps its own part of a whole sum. */
    void load(Terms whole) {
        Terms own = whole;
        if (rows.length > 0) {
            own = new Terms(whole.length(), whole.size() >> rows.length);
            for (int k = 0; k < whole.size(); k++) {
                long[] key = whole.key(k);
                if (owner(key) == team.rank()) own.add(key, whole.value(k));
            }
        }
        store.load(own);
        frame = new Frame(whole);
    }

    /** All ranks call this. */
    double expectation(State state) {
        Tableau toProduct = frame.tableau.inverse().then(state.tableau(qubits));
        return store.memory()
                .briefly(() -> Total.of(
                                team,
                                store,
                                new Meter.Expectation(upload(toProduct.rows()), upload(state.means(qubits))))
                        .sum());
    }

    /** All ranks call this, with sorted terms in the frame of the stored keys. */
    double overlap(Terms other) {
        long[] values = new long[other.size()];
        Arrays.setAll(values, k -> Double.doubleToRawLongBits(other.value(k)));
        return store.memory().briefly(() -> {
            LongArray keys = store.memory().copyOf(other.keys(), other.size() * other.length());
            return Total.of(team, store, new Meter.Overlap(keys, upload(values), other.size()))
                    .sum();
        });
    }

    /** All ranks call this. */
    double norm() {
        return store.memory()
                .briefly(() -> Total.of(team, store, new Meter.Magnitude(store.program(Rule.ALL, null)))
                        .rootOfSquares());
    }
}
