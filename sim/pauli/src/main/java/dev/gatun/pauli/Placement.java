package dev.gatun.pauli;

import dev.gatun.Device;
import dev.gatun.collectives.Communicator;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The devices of a sum's partitions, and how its strings are shared out among them. Besides {@link #scatter} it has one-shot calls, which
 * scatter, propagate, read out and close.
 */
public final class Placement {
    private static final int MOST_PARTITIONS = 256;

    private final List<Device> devices;
    private final @Nullable Communicator ranks;
    private final Partitioning partitioning;

    private Placement(List<Device> devices, @Nullable Communicator ranks, Partitioning partitioning) {
        this.ranks = ranks;
        this.devices = devices;
        this.partitioning = partitioning;
    }

    /**
     * {@return a placement with a partition on each device}
     *
     * @param devices 1, 2, 4 and so on up to 256; one may be named several times
     * @throws IllegalArgumentException if there is another number of them
     */
    public static Placement on(Device... devices) {
        return on(List.of(devices));
    }

    /**
     * {@return a placement with a partition on each device}
     *
     * @param devices 1, 2, 4 and so on up to 256; one may be named several times
     * @throws IllegalArgumentException if there is another number of them
     */
    public static Placement on(List<Device> devices) {
        if (Integer.bitCount(devices.size()) != 1 || devices.size() > MOST_PARTITIONS) {
            throw new IllegalArgumentException(
                    "The number of partitions must be 1, 2, 4, 8, 16, 32, 64, 128 or 256, not " + devices.size());
        }
        return new Placement(List.copyOf(devices), null, Partitioning.seeded(0));
    }

    /**
     * {@return a placement with a partition on each rank of a group} Every rank makes it, and then makes the same calls. Nothing else may use
     * the communicator during those, and the caller closes it in the end.
     *
     * @param communicator this rank's, in a group whose size is a power of two
     * @param device this rank's
     * @throws IllegalArgumentException if the group has another size
     */
    public static Placement across(Communicator communicator, Device device) {
        int size = communicator.size();
        int below = Integer.highestOneBit(size);
        if (size != below) {
            throw new IllegalArgumentException("The number of ranks must be a power of two (1, 2, 4, 8 and so on), not "
                    + size + ". The nearest are " + below + " and " + 2L * below + ".");
        }
        return new Placement(List.of(device), communicator, Partitioning.seeded(0));
    }

    /**
     * {@return this placement with another way to share out strings} The default is {@code Partitioning.seeded(0)}.
     *
     * @param split the way
     */
    public Placement withPartitioning(Partitioning split) {
        return new Placement(devices, ranks, Objects.requireNonNull(split, "split"));
    }

    /** {@return the number of partitions} */
    public int partitions() {
        return ranks != null ? ranks.size() : devices.size();
    }

    /**
     * Copies a sum to the devices.
     *
     * @param sum the sum
     * @return the copy, which the caller closes
     * @throws IllegalArgumentException if the partitioning does not suit this sum or this number of partitions
     * @throws IllegalStateException if a device is closed
     * @throws dev.gatun.KernelCompileException if a device lacks double precision or 64-bit atomics
     * @throws dev.gatun.DeviceException if a device fails, or has too little memory
     */
    public ResidentSum scatter(PauliSum sum) {
        List<Team> teams = new ArrayList<>();
        if (ranks != null) teams.add(new Team(ranks, true));
        else for (Communicator each : Communicator.inProcess(devices.size())) teams.add(new Team(each, false));
        return new ResidentSum(sum, teams, devices, partitioning);
    }

    /**
     * {@return what a circuit makes of a sum} It throws as {@link #scatter} and {@link ResidentSum#propagate} do.
     *
     * @param circuit one with no more qubits than the sum
     * @param sum the sum
     * @param direction which way to go
     * @param policy what to keep after each gate
     */
    public PauliSum propagate(Circuit circuit, PauliSum sum, Direction direction, Truncation policy) {
        ResidentSum.requireFits(circuit, sum.qubits());
        try (ResidentSum resident = scatter(sum)) {
            resident.propagate(circuit, direction, policy);
            return resident.gather();
        }
    }

    /**
     * {@return an observable's expectation value after a circuit} It throws as {@link #scatter} and {@link ResidentSum#propagate} do.
     *
     * @param circuit one with no more qubits than the observable
     * @param observable what is measured at the end
     * @param state the state at the start, of as many qubits
     * @param policy what to keep after each gate
     */
    public Estimate expectation(Circuit circuit, PauliSum observable, State state, Truncation policy) {
        return expectation(circuit, observable, state, PropagationOptions.of(policy));
    }

    /**
     * {@return an observable's expectation value after a circuit} It throws as {@link #scatter} and {@link ResidentSum#propagate} do.
     *
     * @param circuit one with no more qubits than the observable
     * @param observable what is measured at the end
     * @param state the state at the start, of as many qubits
     * @param options the settings of the propagation
     */
    public Estimate expectation(Circuit circuit, PauliSum observable, State state, PropagationOptions options) {
        ResidentSum.requireFits(circuit, observable.qubits());
        state.requireQubits(observable.qubits());
        try (ResidentSum resident = scatter(observable)) {
            Progress progress = resident.propagate(circuit, Direction.BACKWARDS, options);
            return new Estimate(resident.expectation(state), progress);
        }
    }
}
