package dev.gatun.cli;

import dev.gatun.Device;
import dev.gatun.DeviceException;
import dev.gatun.DeviceOptions;
import dev.gatun.collectives.Communicator;
import dev.gatun.pauli.Circuit;
import dev.gatun.pauli.Direction;
import dev.gatun.pauli.Partitioning;
import dev.gatun.pauli.Placement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code gatun pauli} that say where to compute, and the devices that they open. */
final class PauliDevices implements AutoCloseable {
    enum Split {
        FITTED,
        SEEDED
    }

    @Option(
            names = "--device",
            paramLabel = "D",
            split = ",",
            description =
                    "The device, or several for the partitions to take in turn. The default is the best. Under mpirun, cuda or ze spreads the ranks over the GPUs.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "A power of two. The default is the number of devices, or under mpirun of ranks.")
    private @Nullable Integer partitions;

    @Option(
            names = "--split",
            paramLabel = "HOW",
            description =
                    "How partitions share the terms: fitted to the circuit by a quick trial (the default), or seeded at random.")
    private Split split = Split.FITTED;

    @Option(
            names = "--lanes",
            paramLabel = "N",
            description = "The threads of cpu or jvm. The default is one for each processor.")
    private @Nullable Integer lanes;

    private final List<Device> devices = new ArrayList<>();

    /** Opens the devices. */
    Placement open(Circuit circuit, @Nullable Communicator ranks) {
        int count = partitions != null ? partitions : ranks != null ? ranks.size() : Math.max(1, names.size());
        if (ranks != null && count != ranks.size()) {
            throw new BadInputException(
                    "Under MPI each rank is one partition, so --partitions can only be " + ranks.size());
        }
        if (ranks == null && (Integer.bitCount(count) != 1 || count < 1 || count > 256)) {
            throw new BadInputException(
                    "The number of partitions must be 1, 2, 4, 8, 16, 32, 64, 128 or 256, not " + count);
        }
        if (count < names.size())
            throw new BadInputException(count + " partitions cannot use " + names.size() + " devices");
        DeviceOptions usual = ranks == null ? DeviceOptions.defaults() : ranks.deviceOptions();
        Integer threads = lanes;
        DeviceOptions options =
                threads != null ? BadInputException.from("--lanes", () -> usual.withLanes(threads)) : usual;
        try {
            if (ranks != null) {
                String name = names.isEmpty()
                        ? ranks.deviceName()
                        : ranks.deviceName(
                                names.get(ranks.rank() % names.size()).strip());
                devices.add(Device.open(name, options));
            } else if (names.isEmpty()) {
                devices.add(Device.best(options));
            } else {
                for (String name : names) devices.add(Device.open(name.strip(), options));
            }
        } catch (IllegalArgumentException | DeviceException e) {
            throw new BadInputException((names.isEmpty() ? "" : "--device: ") + e.getMessage());
        }
        List<Device> spread = new ArrayList<>();
        for (int rank = 0; rank < count; rank++) spread.add(devices.get(rank % devices.size()));
        Placement placement = ranks == null
                ? Placement.on(spread)
                : BadInputException.from("mpirun", () -> Placement.across(ranks, devices.getFirst()));
        return split == Split.FITTED
                ? placement.withPartitioning(Partitioning.fitted(circuit, Direction.BACKWARDS))
                : placement;
    }

    @Override
    public void close() {
        devices.forEach(Device::close);
    }
}
