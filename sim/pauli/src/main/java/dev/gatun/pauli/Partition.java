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
import java.util.function.Consumer;

/** The terms of a resident sum that one rank owns, and what that rank does with them. Methods that all ranks must call say so. */
final class Partition {
    /** The longs of one round of a gather, over all ranks. */
    private static final int ROUND = 1 << 23;

    private final Team team;
    private final Device device;
    private final int qubits;
    private final Store store;
    private long[][] rows;
    private Frame frame;
    private PartitionStatistics statistics = new PartitionStatistics();

    Partition(Team team, Device device, int qubits, long[][] rows) {
        this.team = team;
        this.device = device;
        this.qubits = qubits;
        this.rows = rows;
        frame = new Frame(Keys.length(qubits), 0);
        store = new Store(device, Keys.length(qubits), team.ranksOnNode());
    }

    Team team() {
        return team;
    }

    Device device() {
        return device;
    }

    int qubits() {
        return qubits;
    }

    Store store() {
        return store;
    }

    long[][] rows() {
        return rows;
    }

    Frame frame() {
        return frame;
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
        return owner(rows, key);
    }

    LongArray upload(long[] values) {
        return store.memory().copyOf(values, values.length);
    }

    /** Keeps its own part of a whole sum. All ranks call this. */
    boolean scatter(Terms whole) {
        Frame fresh = Frame.of(whole);
        team.requireSame("sums", () -> fresh.origin);
        load(rows, fresh, whole.size() >> rows.length, sink -> sink.accept(whole));
        return true;
    }

    /** Keeps its own part of what a source gives, which may be asked more than once. If that fails, nothing has changed. */
    void load(long[][] newRows, Frame newFrame, long expected, Consumer<Consumer<Terms>> source) {
        store.load(
                expected,
                sink -> source.accept(piece -> sink.accept(newRows.length == 0 ? piece : own(newRows, piece))));
        rows = newRows;
        frame = newFrame;
    }

    /** Adds the stored terms of every rank to a list. All ranks call this. */
    boolean gatherAll(Terms all) {
        team.requireSame("gathers", () -> 0);
        Terms mine = new Terms(all.length(), store.size());
        store.copyTo(mine);
        int record = all.length() + 1;
        int perRound = Math.max(1, ROUND / record / team.size());
        long most = Team.most(team.agree(mine.size()), 0);
        for (int from = 0; from < most; from += perRound) {
            long[] message = new long[Math.clamp(mine.size() - (long) from, 0, perRound) * record];
            for (int k = 0; k < message.length / record; k++) {
                System.arraycopy(mine.keys(), (from + k) * all.length(), message, k * record, all.length());
                message[k * record + all.length()] = Double.doubleToRawLongBits(mine.value(from + k));
            }
            for (long[] part : team.agree(message)) {
                for (int at = 0; at < part.length; at += record)
                    all.add(part, at, Double.longBitsToDouble(part[at + all.length()]));
            }
        }
        return true;
    }

    /** All ranks call this. */
    double expectation(State state) {
        Tableau toProduct = frame.tableau.inverse().then(state.tableau(qubits));
        long[] means = state.means(qubits);
        team.requireSame("states", () -> Keys.scramble(means, Keys.scramble(toProduct.rows(), 0)));
        return store.memory()
                .briefly(() -> Total.of(team, store, new Meter.Expectation(upload(toProduct.rows()), upload(means)))
                        .sum());
    }

    /** All ranks call this, with sorted terms in the frame of the stored keys. */
    double overlap(Terms other) {
        team.requireSame("sums to overlap with", other::fingerprint);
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
        team.requireSame("norms", () -> 0);
        return store.memory()
                .briefly(() -> Total.of(team, store, new Meter.Magnitude(store.program(Rule.all(), null)))
                        .rootOfSquares());
    }

    private static int owner(long[][] rows, long[] key) {
        int owner = 0;
        for (int j = 0; j < rows.length; j++) owner |= Keys.anticommute(rows[j], key) ? 1 << j : 0;
        return owner;
    }

    private Terms own(long[][] by, Terms piece) {
        Terms own = new Terms(piece.length(), piece.size() >> by.length);
        for (int k = 0; k < piece.size(); k++) {
            long[] key = piece.key(k);
            if (owner(by, key) == team.rank()) own.add(key, piece.value(k));
        }
        return own;
    }
}
