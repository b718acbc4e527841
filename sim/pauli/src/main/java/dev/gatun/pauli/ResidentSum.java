package dev.gatun.pauli;

import dev.gatun.Device;
import dev.gatun.DeviceOutOfMemoryException;
import dev.gatun.collectives.Communicator;
import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.algebra.Terms;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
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
 * <p>Once it or one of its devices is closed, calls throw {@link IllegalStateException}. While it is poisoned, all but {@link #scatter},
 * {@link #drainStatistics}, {@link #qubits} and {@link #close} throw {@link PoisonedSumException}.
 */
public final class ResidentSum implements AutoCloseable {
    /** A circuit that a call has not finished. */
    private record Unfinished(Circuit circuit, Direction direction, Progress progress) {}

    private record Poison(int rank, int gatesApplied, Throwable cause) {}

    private final ReentrantLock turn = new ReentrantLock();
    private final int qubits;
    private final List<Device> devices;
    private final List<Partition> partitions = new ArrayList<>();
    private long size;
    private @Nullable Unfinished unfinished;
    private @Nullable Poison poison;
    private boolean closed;

    ResidentSum(PauliSum sum, List<Device> devices, long[][] rows) {
        this.qubits = sum.qubits();
        this.devices = devices;
        try {
            for (Communicator communicator : Communicator.inProcess(devices.size())) {
                int rank = communicator.rank();
                partitions.add(new Partition(new Team(communicator), devices.get(rank), qubits, rows, rank == 0));
            }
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
            unfinished = null;
            List<Crew.Ending<Boolean>> endings = Crew.run(partitions, k -> {
                partitions.get(k).load(terms);
                return true;
            });
            poison = null;
            for (int rank = 0; rank < endings.size(); rank++) {
                if (endings.get(rank).thrown() instanceof Throwable thrown) {
                    poison = new Poison(rank, 0, thrown);
                    throw Crew.unchecked(thrown);
                }
            }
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
        return whole(() ->
                run(new Unfinished(circuit, direction, new Progress(0, circuit.size(), size, 0, 0)), options));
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
     * {@return this observable's expectation value}
     *
     * @param state a state of as many qubits
     * @throws IllegalArgumentException if it has another number
     */
    public double expectation(State state) {
        state.requireQubits(qubits);
        return whole(() -> Crew.result(partitions, partition -> partition.expectation(state)));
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
            return Crew.result(partitions, partition -> partition.overlap(framed));
        });
    }

    /** {@return the root of the sum of the squared coefficients} */
    public double norm() {
        return whole(() -> Crew.result(partitions, Partition::norm));
    }

    /**
     * {@return a copy of the terms in the Java heap} It needs no device memory.
     *
     * @throws IllegalStateException if their strings have more than 2<sup>31</sup> words of 64 bits together
     */
    public PauliSum gather() {
        return whole(() -> {
            Terms terms = new Terms(Keys.length(qubits), size);
            for (Partition partition : partitions) partition.store().copyTo(terms);
            terms.map(partitions.getFirst().frame().tableau.inverse());
            return new PauliSum(qubits, terms);
        });
    }

    /** {@return each partition's statistics, in order of rank} Counting then starts again from nothing. */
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

    private Progress run(Unfinished job, PropagationOptions options) {
        List<GateLoop> loops = new ArrayList<>();
        for (Partition partition : partitions) {
            loops.add(new GateLoop(partition, job.circuit(), job.direction(), options, job.progress()));
        }
        List<Crew.Ending<Boolean>> endings = Crew.run(partitions, k -> {
            loops.get(k).run();
            return true;
        });
        for (int rank = 0; rank < endings.size(); rank++) {
            if (endings.get(rank).isAtFault() && endings.get(rank).thrown() instanceof Throwable thrown) {
                GateLoop loop = loops.get(rank);
                throw stopped(job, rank, loop.progress(), thrown, partitions.size() == 1 && loop.isWhole());
            }
        }
        Progress progress = loops.getFirst().progress();
        Throwable stop = loops.getFirst().stop();
        boolean finished = progress.gatesApplied() == progress.gates();
        if (stop != null && !(finished && stop instanceof InterruptedException))
            throw stopped(job, 0, progress, stop, true);
        unfinished = null;
        size = progress.terms();
        if (size == 0 && progress.droppedNorm() > 0) {
            options.warn("The truncation " + options.truncation() + " dropped every term, so every result is 0");
        }
        return progress;
    }

    private PropagationException stopped(
            Unfinished job, int rank, Progress progress, Throwable cause, boolean resumable) {
        size = progress.terms();
        unfinished = new Unfinished(job.circuit(), job.direction(), progress);
        if (!resumable) poison = new Poison(rank, progress.gatesApplied(), cause);
        String where = (devices.size() > 1 ? "Partition " + rank : "The propagation") + " on "
                + devices.get(rank).name();
        String when = " after gate " + progress.gatesApplied() + " of " + progress.gates() + ", with "
                + progress.terms() + " terms: ";
        return cause instanceof DeviceOutOfMemoryException
                ? new PropagationOutOfMemoryException(
                        where + " ran out of memory" + when + cause.getMessage(), cause, rank, progress, resumable)
                : new PropagationException(where + " stopped" + when + cause, cause, rank, progress, resumable);
    }

    /** Runs a call that needs the terms. */
    private <T> T whole(Supplier<T> call) {
        return open(() -> {
            if (poison != null) throw new PoisonedSumException(poison.rank(), poison.gatesApplied(), poison.cause());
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
