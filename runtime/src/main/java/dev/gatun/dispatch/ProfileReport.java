package dev.gatun.dispatch;

import dev.gatun.Device;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** All that a {@link Judge} has measured. It is immutable, and its {@link DispatchTable} and {@link Oracle} are views of it. */
public final class ProfileReport {
    private final String machine;
    private final List<DeviceProfile> devices;

    /** The code hash of each operation, by its label. */
    private final Map<String, String> operations;

    private final List<Measurement> measurements;
    private final List<Failure> failures;
    private final List<Link> links;

    ProfileReport(
            String machine,
            List<DeviceProfile> devices,
            Map<String, String> operations,
            List<Measurement> measurements,
            List<Failure> failures,
            List<Link> links) {
        this.machine = machine;
        this.devices = List.copyOf(devices);
        this.operations = Collections.unmodifiableMap(new LinkedHashMap<>(operations));
        this.measurements = List.copyOf(measurements);
        this.failures = List.copyOf(failures);
        this.links = List.copyOf(links);
    }

    /** Names every device, whether or not it was profiled: with one more, the winners might be others. */
    static String thisMachine() {
        return Device.list().toString();
    }

    /**
     * {@return the report in a file that {@link #write} made, on whatever hardware}
     *
     * @param file the file
     * @throws IOException if it cannot be read, is damaged, or has a format that this release does not know; the message names the line
     */
    public static ProfileReport read(Path file) throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(ReportFormat.MOST_BYTES + 1);
        }
        return ReportFormat.decode(bytes, file.toString());
    }

    /**
     * Writes this report as text.
     *
     * @param file the file to make or replace
     * @throws IOException if it cannot be written
     */
    public void write(Path file) throws IOException {
        Files.write(file, ReportFormat.encode(this));
    }

    /** {@return the devices that were profiled} */
    public List<DeviceProfile> devices() {
        return devices;
    }

    /** {@return every measurement, those of the references too, in the order in which they were made} */
    public List<Measurement> measurements() {
        return measurements;
    }

    /** {@return the implementations that threw} */
    public List<Failure> failures() {
        return failures;
    }

    /** {@return the costs of moving arrays to each device, from Java's heap and from each other device} */
    public List<Link> links() {
        return links;
    }

    /**
     * {@return whether this has measured the operation, with the implementations that it has now}
     *
     * @param operation the operation
     */
    public boolean covers(Operation operation) {
        return operation.codeHash().equals(operations.get(operation.toString()));
    }

    /** {@return the view that keeps every measurement} */
    public Oracle oracle() {
        return new Oracle(this);
    }

    /**
     * {@return the view that keeps the winners} Make it once: that takes far longer than a look-up.
     *
     * @param policy how to pick them
     */
    public DispatchTable table(Policy policy) {
        return new DispatchTable(oracle(), Objects.requireNonNull(policy, "policy"));
    }

    /**
     * {@return a newer report, with this one's operations that it has not measured} They are kept only if the two reports are
     * of the same machine and devices.
     *
     * @param newer the newer report
     */
    public ProfileReport plus(ProfileReport newer) {
        if (!machine.equals(newer.machine) || !Set.copyOf(devices).equals(Set.copyOf(newer.devices))) {
            return newer;
        }
        Map<String, String> all = new LinkedHashMap<>(operations);
        all.putAll(newer.operations);
        List<Measurement> measured = new ArrayList<>(measurements);
        measured.removeIf(old -> newer.operations.containsKey(Operation.label(old.operation(), old.elementType())));
        measured.addAll(newer.measurements);
        List<Failure> failed = new ArrayList<>(failures);
        failed.removeIf(old -> newer.operations.containsKey(Operation.label(old.operation(), old.elementType())));
        failed.addAll(newer.failures);
        return new ProfileReport(machine, newer.devices, all, measured, failed, newer.links);
    }

    String machine() {
        return machine;
    }

    Map<String, String> operations() {
        return operations;
    }
}
