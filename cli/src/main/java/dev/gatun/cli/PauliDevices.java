package dev.gatun.cli;

import dev.gatun.Device;
import dev.gatun.DeviceException;
import dev.gatun.DeviceOptions;
import dev.gatun.pauli.Partitioning;
import dev.gatun.pauli.Placement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code gatun pauli} that say where to compute, and the devices that they open. */
final class PauliDevices implements AutoCloseable {
    enum Split {
        SEEDED,
        CUT
    }

    @Option(
            names = "--device",
            paramLabel = "D",
            split = ",",
            description = "The device, or several for the partitions to take in turn. The default is the best.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--partitions",
            paramLabel = "N",
            description = "A power of two. The default is the number of devices.")
    private @Nullable Integer partitions;

    @Option(
            names = "--split",
            paramLabel = "HOW",
            description =
                    "How partitions share the terms: seeded (the default) always balances them, and cut sends less for RX and RZZ on a lattice.")
    private Split split = Split.SEEDED;

    @Option(
            names = "--lanes",
            paramLabel = "N",
            description = "The threads of cpu or jvm. The default is one for each processor.")
    private @Nullable Integer lanes;

    private final List<Device> devices = new ArrayList<>();

    void open() {
        int count = count();
        if (Integer.bitCount(count) != 1 || count < 1 || count > 256) {
            throw new BadInputException(
                    "The number of partitions must be 1, 2, 4, 8, 16, 32, 64, 128 or 256, not " + count);
        }
        if (count < names.size())
            throw new BadInputException(count + " partitions cannot use " + names.size() + " devices");
        Integer threads = lanes;
        DeviceOptions options = threads == null
                ? DeviceOptions.defaults()
                : BadInputException.from(
                        "--lanes", () -> DeviceOptions.defaults().withLanes(threads));
        String option = names.isEmpty() ? "GATUN_DEVICE" : "--device";
        try {
            if (names.isEmpty()) devices.add(Device.best(options));
            for (String name : names) devices.add(Device.open(name.strip(), options));
        } catch (IllegalArgumentException | DeviceException e) {
            throw new BadInputException(option + ": " + e.getMessage());
        }
    }

    Placement placement(PauliProblem.Inputs inputs) {
        List<Device> spread = new ArrayList<>();
        for (int rank = 0; rank < count(); rank++) spread.add(devices.get(rank % devices.size()));
        Placement placement = Placement.on(spread);
        return split == Split.CUT
                ? placement.withPartitioning(Partitioning.cutAround(inputs.circuit(), inputs.observable()))
                : placement;
    }

    @Override
    public void close() {
        devices.forEach(Device::close);
    }

    private int count() {
        return partitions != null ? partitions : Math.max(1, names.size());
    }
}
