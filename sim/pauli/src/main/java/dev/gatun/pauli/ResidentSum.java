package dev.gatun.pauli;

import dev.gatun.Device;
import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.algebra.Terms;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A sum that stays in the memory of its {@linkplain Placement devices}, to go through any number of circuits. Its storage grows and shrinks
 * by itself. It is thread-safe: calls take turns.
 *
 * {@snippet :
 * try (ResidentSum sum = Placement.on(device).scatter(observable)) {
 *     for (int k = 0; k < steps; k++) {
 *         sum.propagate(step, Direction.BACKWARDS, Truncation.cutoff(1e-5));
 *         System.out.println(sum.expectation(State.zero()));
 *     }
 * }
 * }
 *
 * <p>Under MPI, all ranks make each call that reads or changes the terms, with the same arguments, and get the same result. Ranks whose arguments
 * differ get an {@link IllegalArgumentException}.
 *
 * <p>Once it or one of its devices is closed, calls throw {@link IllegalStateException}. While it is poisoned, all but {@link #scatter},
 * {@link #restore}, {@link #drainStatistics}, {@link #qubits} and {@link #close} throw {@link PoisonedSumException}.
 */
public final class ResidentSum implements AutoCloseable {
    private final ReentrantLock turn = new ReentrantLock();
    private final int qubits;
    private final Crew crew;

    /** Those of this process. */
    private final List<Partition> partitions = Collections.synchronizedList(new ArrayList<>());

    private long size;
    private @Nullable Trip unfinished;
    private @Nullable Failure poison;
    private boolean closed;

    /** Takes a team and a device for each partition of this process. */
    ResidentSum(PauliSum sum, List<Team> teams, List<Device> devices, Partitioning partitioning) {
        qubits = sum.qubits();
        crew = new Crew(teams);
        try {
            crew.result(k -> {
                Team team = teams.get(k);
                team.requireSame("numbers of qubits", () -> qubits);
                return partitions.add(new Partition(
                        team, devices.get(k), qubits, partitioning.agreedRows(team, sum, devices.get(k))));
            });
            partitions.sort(
                    Comparator.comparingInt(partition -> partition.team().rank()));
            scatter(sum);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** {@return the number of qubits} */
    public int qubits() {
        return qubits;
    }

    /** {@return the number of terms} */
    public long size() {
        return whole(() -> size);
    }

    /** {@return how many gates it has been through since it was scattered} */
    public long gates() {
        return whole(() -> partitions.getFirst().frame().gates);
    }

    /**
     * Replaces the terms, and so ends any poisoning. If this fails, the sum is poisoned.
     *
     * @param sum a sum on as many qubits
     * @throws IllegalArgumentException if it has another number
     * @throws dev.gatun.DeviceException if a device fails, or has too little memory
     */
    public void scatter(PauliSum sum) {
        Terms terms = sum.terms(qubits);
        open(() -> {
            replace(k -> partitions.get(k).scatter(terms));
            size = terms.size();
            return true;
        });
    }

    /**
     * Takes this sum through a circuit, with the default options but for the truncation.
     *
     * @param circuit one with no more qubits than this sum
     * @param direction which way to go
     * @param policy what to keep after each gate
     * @return the counts of terms and the dropped norm, for this circuit
     * @throws PropagationException if it stops on the way
     * @throws IllegalArgumentException if the circuit has more qubits
     */
    public Progress propagate(Circuit circuit, Direction direction, Truncation policy) {
        return propagate(circuit, direction, PropagationOptions.of(policy));
    }

    /**
     * Takes this sum through a circuit. An interrupt stops it within about a hundred gates, leaves it resumable, and stays set.
     *
     * @param circuit one with no more qubits than this sum
     * @param direction which way to go
     * @param options the settings of this call
     * @return the counts of terms and the dropped norm, for this circuit
     * @throws PropagationException if it stops on the way
     * @throws IllegalArgumentException if the circuit has more qubits
     */
    public Progress propagate(Circuit circuit, Direction direction, PropagationOptions options) {
        requireFits(circuit, qubits);
        Objects.requireNonNull(direction, "direction");
        return whole(() -> run(new Trip(circuit, direction, new Progress(0, circuit.size(), size, 0, 0)), options));
    }

    /**
     * Goes on with the circuit of the last call, from the gate where it stopped.
     *
     * @param options the settings from here on, perhaps with more memory or a harder truncation
     * @return the counts of terms and the dropped norm, for the whole circuit
     * @throws PropagationException if it stops again
     * @throws IllegalStateException if the last propagation did not stop early
     */
    public Progress resume(PropagationOptions options) {
        return whole(() -> {
            if (unfinished == null) throw new IllegalStateException("There is no unfinished propagation to resume");
            return run(unfinished, options);
        });
    }

    /**
     * Replaces the terms by those of the {@linkplain PropagationOptions#withCheckpoints checkpoint} in a folder, which any number of partitions
     * may have written. {@link #resume} then goes on from its gate. It must be of a sum that was scattered with the same terms as this one. If
     * its terms cannot be read, this sum is poisoned.
     *
     * @param folder the folder, which all ranks must see
     * @param circuit the circuit of the call that wrote it
     * @param direction that call's direction
     * @param policy that call's truncation
     * @return how far that call had come; or nothing if there is no checkpoint, and this sum is as it was
     * @throws IOException if a file cannot be read
     * @throws PauliFormatException if the checkpoint is damaged, or from a later release
     * @throws IllegalArgumentException if it is of another run
     */
    public Optional<Progress> restore(Path folder, Circuit circuit, Direction direction, Truncation policy)
            throws IOException {
        try {
            return open(() -> restore(folder, new Trip(circuit, direction, new Progress(0, 0, 0, 0, 0)), policy));
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    /**
     * {@return this observable's expectation value}
     *
     * @param state a state of as many qubits
     * @throws IllegalArgumentException if it has another number
     */
    public double expectation(State state) {
        state.requireQubits(qubits);
        return whole(() -> crew.result(k -> partitions.get(k).expectation(state)));
    }

    /**
     * {@return the {@linkplain PauliSum#overlap overlap} with another sum, which is copied to each partition for the call}
     *
     * @param other a sum on as many qubits
     * @throws IllegalArgumentException if it has another number
     */
    public double overlap(PauliSum other) {
        Terms framed = new Terms(Keys.length(qubits), other.size());
        framed.addAll(other.terms(qubits));
        return whole(() -> {
            framed.map(partitions.getFirst().frame().tableau);
            framed.canonicalise();
            return crew.result(k -> partitions.get(k).overlap(framed));
        });
    }

    /** {@return the root of the sum of the squared coefficients} */
    public double norm() {
        return whole(() -> crew.result(k -> partitions.get(k).norm()));
    }

    /**
     * {@return a copy of the terms in the Java heap} It needs no device memory. Under MPI every rank gets all terms.
     *
     * @throws IllegalStateException if their strings have more than 2<sup>31</sup> words of 64 bits together
     */
    public PauliSum gather() {
        return whole(() -> {
            Terms terms = stored();
            terms.map(partitions.getFirst().frame().tableau.inverse());
            return new PauliSum(qubits, terms);
        });
    }

    /** {@return the statistics of each partition of this process, in order of rank} Counting then starts again from nothing. */
    public List<PartitionStatistics> drainStatistics() {
        return open(() -> partitions.stream().map(Partition::drainStatistics).toList());
    }

    /** Frees the device memory, once a call that is running has ended. Closing twice does nothing. The devices stay open. */
    @Override
    public void close() {
        takeTurn();
        try {
            if (closed) return;
            closed = true;
            for (Partition partition : partitions) partition.store().close();
        } finally {
            turn.unlock();
        }
    }

    static void requireFits(Circuit circuit, int qubits) {
        if (circuit.qubits() > qubits) {
            throw new IllegalArgumentException(
                    "The circuit has " + circuit.qubits() + " qubits, and the sum only " + qubits);
        }
    }

    /** The terms as they are stored, without the absorbed Cliffords. */
    Terms stored() {
        Terms terms = new Terms(Keys.length(qubits), size);
        if (partitions.getFirst().team().isApart())
            crew.result(k -> partitions.get(k).gatherAll(terms));
        else partitions.forEach(partition -> partition.store().copyTo(terms));
        return terms;
    }

    private Optional<Progress> restore(Path folder, Trip trip, Truncation policy) {
        Optional<Checkpoint> found = crew.result(k -> Checkpoint.find(folder, partitions.get(k), trip, policy));
        found.ifPresent(checkpoint -> {
            replace(k -> checkpoint.loadInto(folder, partitions.get(k)));
            size = checkpoint.progress().terms();
            unfinished = trip.after(checkpoint.progress());
        });
        return found.map(Checkpoint::progress);
    }

    private void replace(IntFunction<Boolean> loading) {
        unfinished = null;
        try {
            crew.run(loading, _ -> 0);
            poison = null;
        } catch (Failure failure) {
            poison = failure;
            throw failure.unwrapped();
        }
    }

    private Progress run(Trip trip, PropagationOptions options) {
        crew.result(k -> {
            Team team = partitions.get(k).team();
            team.requireSame(
                    "circuits",
                    () -> Keys.random(trip.fingerprint(), trip.progress().gatesApplied()));
            team.requireSame("truncations or intervals of checkpoints", options::fingerprint);
            return true;
        });
        List<GateLoop> loops = new ArrayList<>();
        for (Partition partition : partitions) loops.add(new GateLoop(partition, trip, options));
        GateLoop own = loops.getFirst();
        try {
            crew.run(k -> loops.get(k).run(), k -> loops.get(k).progress().gatesApplied());
        } catch (Failure failure) {
            throw stopped(
                    trip.after(own.progress()),
                    failure,
                    partitions.getFirst().team().size() == 1 && own.isWhole());
        }
        Progress progress = own.progress();
        Throwable stop = own.stop();
        if (progress.gatesApplied() < progress.gates() || !(stop == null || stop instanceof InterruptedException)) {
            Throwable reason = stop != null ? stop : new CancellationException("Another rank stopped the run");
            throw stopped(
                    trip.after(progress),
                    new Failure(partitions.getFirst().team().rank(), progress.gatesApplied(), reason, true),
                    true);
        }
        unfinished = null;
        size = progress.terms();
        if (size == 0 && progress.droppedNorm() > 0) {
            options.warn("The truncation " + options.truncation() + " dropped every term, so every result is 0");
        }
        return progress;
    }

    private PropagationException stopped(Trip trip, Failure failure, boolean resumable) {
        size = trip.progress().terms();
        unfinished = trip;
        if (!resumable) poison = failure;
        Partition first = partitions.getFirst();
        String who = first.team().isApart()
                ? "Rank " + failure.rank()
                : (partitions.size() > 1 ? "Partition " + failure.rank() : "The propagation") + " on "
                        + partitions.get(failure.rank()).device().name();
        return PropagationException.of(who, failure, trip.progress(), resumable);
    }

    /** Runs a call that needs the terms. */
    private <T> T whole(Supplier<T> call) {
        return open(() -> {
            if (poison != null) throw new PoisonedSumException(poison.rank(), poison.gates(), poison.reason());
            return call.get();
        });
    }

    private <T> T open(Supplier<T> call) {
        takeTurn();
        try {
            if (closed) throw new IllegalStateException("The sum is closed");
            for (Partition partition : partitions) partition.store().launches().await();
            return call.get();
        } finally {
            turn.unlock();
        }
    }

    private void takeTurn() {
        if (turn.isHeldByCurrentThread())
            throw new IllegalStateException("A listener cannot use the sum that calls it");
        turn.lock();
    }
}
