package dev.gatun.dispatch;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.compile.ModeOverride;
import dev.gatun.compile.StreamMode;
import dev.gatun.runtime.tuning.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Profiles operations on devices. It is immutable, and should have the machine to itself while it works.
 *
 * <p>For each size of an operation, each device and each implementation that accepts them, it puts the inputs on the device,
 * makes 3 runs to warm up, and takes the median of 7 more. Arrays that are updated get their inputs back before each run.
 * The error is that of the first run. It also measures the {@link Link}s. Launches execute meanwhile, whatever the process's
 * mode.
 */
public final class Judge {
    static final int WARM_UPS = 3;
    static final int RUNS = 7;

    /** A reference that takes longer is timed once: it would take most of the profile's time, and it seldom competes. */
    private static final long QUICK_REFERENCE_NANOS = 2_000_000;

    /**
     * How far a profile has got.
     *
     * @param done how many steps have ended
     * @param total how many there are
     * @param description the step that starts now, or nothing at the end
     */
    public record Progress(int done, int total, String description) {}

    private final List<Device> devices;
    private final Consumer<? super Progress> listener;

    private final long rehearsalNanos;

    private Judge(List<Device> devices, Consumer<? super Progress> listener, long rehearsalNanos) {
        this.rehearsalNanos = rehearsalNanos;
        this.devices = devices;
        this.listener = listener;
    }

    /**
     * {@return a judge of these devices} It does not close them.
     *
     * @param devices open devices
     * @throws IllegalArgumentException if there is none, or two have one name
     */
    public static Judge on(List<Device> devices) {
        return new Judge(distinct(devices), _ -> {}, 0);
    }

    static List<Device> distinct(List<Device> devices) {
        List<Device> copy = List.copyOf(devices);
        if (copy.isEmpty() || copy.stream().map(Device::name).distinct().count() < copy.size()) {
            throw new IllegalArgumentException("There must be one or more devices with different names, not " + copy);
        }
        return copy;
    }

    /**
     * {@return this judge with a listener}
     *
     * @param listener is called on the profiling thread before each step, and at the end; what it throws ends the profile
     */
    public Judge withProgress(Consumer<? super Progress> listener) {
        return new Judge(devices, Objects.requireNonNull(listener, "listener"), rehearsalNanos);
    }

    /**
     * {@return this judge with a rehearsal} Before it measures anything, it then runs each implementation on each device again
     * and again at the operation's least size. Three warm-ups do not make the JVM compile the Java code around a launch, so
     * without this a young process finds small sizes several times slower than they will be. Each measurement also
     * follows up to 5 ms of such runs, which wake the lanes of a CPU.
     *
     * @param each how long to run each; a tenth of a second is enough, and zero means no rehearsal
     * @throws IllegalArgumentException if it is negative
     */
    public Judge withRehearsal(Duration each) {
        if (each.isNegative()) {
            throw new IllegalArgumentException("A rehearsal cannot take " + each);
        }
        return new Judge(devices, listener, TimeUnit.NANOSECONDS.convert(each));
    }

    /**
     * Measures operations. An implementation that throws is noted as a {@link Failure}, and the rest go on. What an
     * operation's inputs or reference throw is thrown.
     *
     * @param operations what to measure
     * @return the measurements
     * @throws IllegalArgumentException if two operations have one name and element type, or one's inputs or reference do not fit its parameters
     * @throws IllegalStateException if a device is closed
     */
    public ProfileReport profile(List<Operation> operations) {
        Map<String, String> hashes = new LinkedHashMap<>();
        int steps = devices.size();
        for (Operation operation : operations) {
            if (hashes.put(operation.toString(), operation.codeHash()) != null) {
                throw new IllegalArgumentException("Two operations are " + operation);
            }
            steps += operation.sizes().size() + (rehearsalNanos > 0 ? 1 : 0);
        }
        List<ModeOverride> overrides = new ArrayList<>();
        try {
            devices.forEach(device -> overrides.add(StreamMode.EXECUTE.open(device)));
            Session session = new Session(steps);
            return Request.during(() -> session.run(operations, hashes));
        } finally {
            overrides.forEach(ModeOverride::close);
        }
    }

    /** The median time of the work, once it is warm. {@code before} runs before each run, and is not timed. */
    static double median(Runnable before, Runnable work, int warmUps) {
        long[] times = new long[RUNS];
        for (int run = -warmUps; run < RUNS; run++) {
            before.run();
            long start = System.nanoTime();
            work.run();
            times[Math.max(run, 0)] = System.nanoTime() - start;
        }
        Arrays.sort(times);
        return (double) Math.max(1, times[RUNS / 2]);
    }

    /** Equal infinities and two NaNs are no error. */
    static double error(double found, double expected, double floor) {
        if (found == expected || (Double.isNaN(found) && Double.isNaN(expected))) {
            return 0;
        }
        double error = Math.abs(found - expected) / Math.max(Math.abs(expected), floor);
        return Double.isNaN(error) ? Double.POSITIVE_INFINITY : error;
    }

    private final class Session {
        private final List<Measurement> measurements = new ArrayList<>();
        private final List<Failure> failures = new ArrayList<>();
        private final int steps;
        private int done;

        Session(int steps) {
            this.steps = steps;
        }

        ProfileReport run(List<Operation> operations, Map<String, String> hashes) {
            if (rehearsalNanos > 0) {
                for (Operation operation : operations) {
                    step("warming up " + operation);
                    Rehearsal.run(operation, devices, rehearsalNanos);
                }
            }
            List<Link> links = new ArrayList<>();
            List<Integer> loans =
                    LinkProbe.sizesFor(operations, Runtime.getRuntime().maxMemory());
            for (Device device : devices) {
                step("copies to and from " + device.name());
                links.addAll(LinkProbe.measure(device, devices, loans, rehearsalNanos));
            }
            for (Operation operation : operations) {
                for (long[] extents : operation.sizes()) {
                    step(operation + " at " + Arrays.toString(extents));
                    profile(operation, extents);
                }
            }
            step("");
            return new ProfileReport(
                    ProfileReport.thisMachine(),
                    devices.stream().map(DeviceProfile::of).toList(),
                    hashes,
                    measurements,
                    failures,
                    links);
        }

        private void step(String description) {
            listener.accept(new Progress(done++, steps, description));
        }

        private void profile(Operation operation, long[] extents) {
            List<Long> size = Arrays.stream(extents).boxed().toList();
            Arguments inputs = operation.inputs(extents);
            long start = System.nanoTime();
            double[] expected = operation.expected(inputs);
            double nanos = (double) Math.max(1, System.nanoTime() - start);
            if (nanos < QUICK_REFERENCE_NANOS) {
                nanos = median(() -> {}, () -> operation.expected(inputs), WARM_UPS - 1);
            }
            String name = operation.name();
            ElementType type = operation.elementType();
            measurements.add(
                    new Measurement(name, type, size, Measurement.REFERENCE, Measurement.REFERENCE, "", nanos, 0));
            for (Device device : devices) {
                for (Operation.Way way : operation.ways()) {
                    if (!way.accepts().test(device, inputs)) {
                        continue;
                    }
                    try (Loan loan = new Loan(operation.parameters(), inputs, device, true)) {
                        Arguments resident = loan.arguments();
                        way.code().run(device, resident);
                        double error = largestError(operation, resident, expected);
                        Rehearsal.wake(
                                () -> {
                                    loan.restore();
                                    way.code().run(device, resident);
                                },
                                rehearsalNanos);
                        double median = median(loan::restore, () -> way.code().run(device, resident), WARM_UPS - 1);
                        measurements.add(new Measurement(
                                name, type, size, device.name(), way.name(), operation.codeHash(way), median, error));
                    } catch (RuntimeException | AssertionError e) {
                        failures.add(new Failure(name, type, size, device.name(), way.name(), e.toString()));
                    }
                }
            }
        }

        private static double largestError(Operation operation, Arguments resident, double[] expected) {
            double largest = 0;
            int start = 0;
            for (int k = 0; k < resident.count(); k++) {
                Parameter parameter = operation.parameters().get(k);
                ArrayKind kind = parameter.kind();
                if (kind == null || !parameter.written()) {
                    continue;
                }
                DeviceArray<?> output = (DeviceArray<?>) resident.value(k);
                Object found = output.toArray();
                for (int i = 0; i < output.length(); i++) {
                    largest = Math.max(largest, error(kind.get(found, i), expected[start + i], operation.errorFloor()));
                }
                start += (int) output.length();
            }
            return largest;
        }
    }
}
