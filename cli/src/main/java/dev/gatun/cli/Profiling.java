package dev.gatun.cli;

import dev.gatun.Device;
import dev.gatun.DeviceException;
import dev.gatun.DeviceInfo;
import dev.gatun.cli.report.TextReport;
import dev.gatun.dispatch.DispatchCache;
import dev.gatun.dispatch.Judge;
import dev.gatun.dispatch.Measurement;
import dev.gatun.dispatch.Operation;
import dev.gatun.dispatch.ProfileReport;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;

/** Runs the judge for the command line, and keeps its report. Says on standard error what it is doing. */
final class Profiling {
    /** This process is always young. */
    private static final Duration REHEARSAL = Duration.ofMillis(100);

    private Profiling() {}

    /** Without names, it takes every device that opens. */
    static ProfileReport measure(List<String> deviceNames, List<Operation> operations) {
        Map<String, Device> devices = new LinkedHashMap<>();
        AtomicReference<String> step = new AtomicReference<>("");
        try (ProgressDisplay display = ProgressDisplay.onStandardError()) {
            open(deviceNames, devices);
            return Judge.on(List.copyOf(devices.values()))
                    .withRehearsal(REHEARSAL)
                    .withProgress(progress -> {
                        step.set(progress.description());
                        display.show(progress.done(), progress.total(), progress.description());
                    })
                    .profile(operations);
        } catch (IllegalArgumentException e) {
            throw new BadInputException((step.get().isEmpty() ? "" : step.get() + ": ") + e.getMessage());
        } catch (OutOfMemoryError e) {
            throw new BadInputException(step.get() + ": the inputs and the reference's result do not fit in a heap of "
                    + (Runtime.getRuntime().maxMemory() >> 20)
                    + " MiB. Choose a smaller --size, or set -Xmx in JDK_JAVA_OPTIONS.");
        } finally {
            devices.values().forEach(Device::close);
        }
    }

    static Optional<ProfileReport> stored() {
        try {
            return DispatchCache.report();
        } catch (IllegalArgumentException badVariable) {
            throw new BadInputException(String.valueOf(badVariable.getMessage()));
        }
    }

    /** Keeps the stored operations that this report lacks, where it can. */
    static void store(ProfileReport report) {
        Optional<ProfileReport> earlier = stored();
        ProfileReport merged = earlier.map(old -> old.plus(report)).orElse(report);
        Optional<Path> file = DispatchCache.store(merged);
        if (file.isEmpty()) {
            System.err.println(
                    "The profile is not stored: the cache folder (GATUN_CACHE_DIR) is off or cannot be used");
            return;
        }
        System.err.println("Stored the profile in " + file.get());
        Set<String> dropped = earlier.map(Profiling::operations).orElseGet(TreeSet::new);
        dropped.removeAll(operations(merged));
        if (!dropped.isEmpty()) {
            System.err.println("It replaces one of other devices, which also had "
                    + TextReport.printable(String.join(", ", dropped)));
        }
    }

    private static Set<String> operations(ProfileReport report) {
        return report.measurements().stream()
                .map(Measurement::operation)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static void open(List<String> names, Map<String, Device> devices) {
        for (String name :
                names.isEmpty() ? Device.list().stream().map(DeviceInfo::name).toList() : names) {
            try {
                Device device = Device.open(name.strip());
                if (devices.putIfAbsent(device.name(), device) != null) {
                    device.close();
                }
            } catch (DeviceException e) {
                if (!names.isEmpty()) {
                    throw new BadInputException("--device " + name + ": " + e.getMessage());
                }
                System.err.println(name + " is left out: " + e.getMessage());
            }
        }
    }
}
