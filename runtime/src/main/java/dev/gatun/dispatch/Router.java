package dev.gatun.dispatch;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs each call of an operation where it will be best by a {@link Policy}, counting the time to move its arrays there and
 * back. So a small Java array stays on the CPU, and an array on a GPU stays there unless moving it pays.
 *
 * <p>For an operation that its report does not {@linkplain ProfileReport#covers cover}, it runs the first implementation that
 * accepts the call, on the first of its devices for which there is one. A router is thread-safe, and does not close its
 * devices.
 */
public final class Router {
    /** The links to one device, by home. */
    private record Links(Map<String, Link> in, Map<String, Link> out) {}

    private final List<Device> devices;
    private final Policy policy;
    private final Map<String, Map<SizeClass, List<Measurement>>> measured;
    private final Map<String, Device> profiled = new HashMap<>();
    private final Map<String, Links> links = new HashMap<>();

    /** By {@link Operation#key()}, for the report's operations that have been called. */
    private final Map<String, Plan> plans = new ConcurrentHashMap<>();

    private record Plan(Operation operation, ClassMemo<List<Candidate>> candidates) {}

    private Router(List<Device> devices, @Nullable ProfileReport report, Policy policy) {
        this.devices = Judge.distinct(devices);
        this.policy = Objects.requireNonNull(policy, "policy");
        for (Device device : this.devices) {
            if (report != null && report.devices().contains(DeviceProfile.of(device))) {
                profiled.put(device.name(), device);
            }
        }
        measured = report == null || profiled.isEmpty()
                ? Map.of()
                : report.oracle().byOperation();
        for (Link link : report == null ? List.<Link>of() : report.links()) {
            Links to = links.computeIfAbsent(link.device(), _ -> new Links(new HashMap<>(), new HashMap<>()));
            (link.output() ? to.out() : to.in()).put(link.home(), link);
        }
    }

    /**
     * {@return a router that goes by the report that the {@link DispatchCache} has now, if it has one}
     *
     * @param devices open devices, the default one first
     * @param policy what to pick by
     * @throws IllegalArgumentException if there is no device, or two have one name
     */
    public static Router of(List<Device> devices, Policy policy) {
        return new Router(devices, DispatchCache.report().orElse(null), policy);
    }

    /**
     * {@return a router that goes by a report} It uses the measurements of those devices that are the same in the report.
     *
     * @param devices open devices, the default one first
     * @param report the measurements
     * @param policy what to pick by
     * @throws IllegalArgumentException if there is no device, or two have one name
     */
    public static Router of(List<Device> devices, ProfileReport report, Policy policy) {
        return new Router(devices, Objects.requireNonNull(report, "report"), policy);
    }

    /**
     * {@return where {@link #run(Operation, Arguments)} would run a call}
     *
     * @param operation the operation
     * @param call its arguments
     * @throws IllegalArgumentException if they do not fit its parameters, or nothing that the policy admits accepts them
     */
    public Route route(Operation operation, Arguments call) {
        return choose(operation, call).route();
    }

    /**
     * Runs a call, and waits. Afterwards each array that the operation writes has its result, wherever it is. If the
     * implementation throws, those arrays may or may not have been changed.
     *
     * @param operation the operation
     * @param call its arguments; arrays that overlap must be the same object
     * @return where it ran
     * @throws IllegalArgumentException if they do not fit its parameters, or nothing that the policy admits accepts them
     * @throws IllegalStateException if the device or an array is closed
     */
    public Route run(Operation operation, Arguments call) {
        Candidate best = choose(operation, call);
        execute(operation, call, best.device(), best.way());
        return best.route();
    }

    /**
     * Runs a call on a given route, moving its arrays as {@link #run(Operation, Arguments)} does.
     *
     * @param operation the operation
     * @param call its arguments
     * @param route one of this router's devices, and one of the operation's implementations
     * @throws IllegalArgumentException if there is no such route, or it does not accept the arguments
     * @throws IllegalStateException if the device or an array is closed
     */
    public void run(Operation operation, Arguments call, Route route) {
        operation.check(call);
        if (route.device().equals(Measurement.REFERENCE)
                && route.implementation().equals(Measurement.REFERENCE)) {
            runReference(operation, call);
            return;
        }
        Operation.Way way = wayNamed(operation, route.implementation());
        for (Device device : devices) {
            if (way != null
                    && device.name().equals(route.device())
                    && way.accepts().test(device, call)) {
                execute(operation, call, device, way);
                return;
            }
        }
        throw new IllegalArgumentException(
                route + " does not lead to an implementation of " + operation + " that accepts this call. It has "
                        + operation.implementations() + ", and the devices are " + devices);
    }

    private Candidate choose(Operation operation, Arguments call) {
        operation.check(call);
        Plan plan = planOf(operation);
        if (plan == null) {
            return byDefault(operation, call);
        }
        Candidate best = null;
        double bestNanos = 0;
        List<Candidate> candidates = plan.candidates().get(call.sizeClass());
        for (int k = 0; k < candidates.size(); k++) {
            Candidate candidate = candidates.get(k);
            Device device = candidate.device();
            Operation.Way way = candidate.way();
            if (device != null && way != null && !way.accepts().test(device, call)) {
                continue;
            }
            double nanos = candidate.nanos(call.work())
                    + movingNanos(
                            operation.parameters(), call, candidate.route().device());
            if (best == null || policy.compare(nanos, candidate.error(), bestNanos, best.error()) < 0) {
                best = candidate;
                bestNanos = nanos;
            }
        }
        if (best == null) {
            throw new IllegalArgumentException("No implementation of " + operation
                    + " that accepts this call has a measurement near " + SizeClass.unpack(call.sizeClass())
                    + " that the policy admits: see the report's failures and errors");
        }
        return best;
    }

    /** Operations with equal code may differ in what they accept, so a plan serves one object. */
    private @Nullable Plan planOf(Operation operation) {
        Plan plan = plans.get(operation.key());
        if (plan != null && plan.operation().equals(operation)) {
            return plan;
        }
        Map<SizeClass, List<Measurement>> classes = measured.get(operation.key());
        if (classes == null) {
            return null;
        }
        plan = new Plan(operation, new ClassMemo<>(size -> candidates(operation, classes, size)));
        plans.put(operation.key(), plan);
        return plan;
    }

    /**
     * A route competes by its measurement in the nearest class. One that has none there, since it failed or did not accept that
     * size, is left out unless all are.
     */
    private List<Candidate> candidates(Operation operation, Map<SizeClass, List<Measurement>> classes, SizeClass size) {
        Map<Route, List<Measurement>> byRoute = new LinkedHashMap<>();
        boolean chosen = false;
        for (SizeClass near : classes.keySet().stream()
                .filter(other -> other.rank() == size.rank())
                .sorted(size.byNearness())
                .toList()) {
            for (Measurement each : Objects.requireNonNull(classes.get(near))) {
                Route route = new Route(each.device(), each.implementation());
                boolean usable = each.isReference()
                        || (profiled.containsKey(each.device()) && wayNamed(operation, each.implementation()) != null);
                if (usable && (!chosen || byRoute.containsKey(route))) {
                    byRoute.computeIfAbsent(route, _ -> new ArrayList<>()).add(each);
                }
            }
            chosen = byRoute.values().stream().anyMatch(each -> !each.getFirst().isReference());
        }
        List<Candidate> candidates = new ArrayList<>();
        byRoute.forEach((route, each) -> {
            if (policy.admits(each.getFirst())) {
                candidates.add(
                        Candidate.of(each, profiled.get(route.device()), wayNamed(operation, route.implementation())));
            }
        });
        return candidates;
    }

    private Candidate byDefault(Operation operation, Arguments call) {
        for (Device device : devices) {
            for (Operation.Way way : operation.ways()) {
                if (way.accepts().test(device, call)) {
                    return new Candidate(new Route(device.name(), way.name()), device, way, 0, 0, 0, 0);
                }
            }
        }
        throw new IllegalArgumentException("No implementation of " + operation + " accepts this call on " + devices);
    }

    private static Operation.@Nullable Way wayNamed(Operation operation, String name) {
        for (Operation.Way way : operation.ways()) {
            if (way.name().equals(name)) {
                return way;
            }
        }
        return null;
    }

    private double movingNanos(List<Parameter> parameters, Arguments call, String device) {
        double nanos = 0;
        for (int k = 0; k < parameters.size(); k++) {
            ArrayKind kind = parameters.get(k).kind();
            Object value = call.value(k);
            String home = value instanceof DeviceArray<?> array ? array.device().name() : Link.JAVA;
            if (kind == null || home.equals(device) || Loan.firstWith(parameters, call, k) < k) {
                continue;
            }
            long bytes = kind.bytes(value);
            nanos += Loan.isUsed(parameters, call, k, false) ? linkNanos(home, device, false, bytes) : 0;
            nanos += Loan.isUsed(parameters, call, k, true) ? linkNanos(home, device, true, bytes) : 0;
        }
        return nanos;
    }

    /** Without a link of its own, as to the reference or from a device that was not profiled, a copy goes by way of Java's heap. */
    private double linkNanos(String home, String device, boolean output, long bytes) {
        Link link = link(home, device, output);
        if (link != null) {
            return link.nanos(bytes);
        }
        Link atHome = link(Link.JAVA, home, !output);
        Link atDevice = link(Link.JAVA, device, output);
        return (atHome == null ? 0 : atHome.nanos(bytes)) + (atDevice == null ? 0 : atDevice.nanos(bytes));
    }

    private @Nullable Link link(String home, String device, boolean output) {
        Links to = links.get(device);
        return to == null ? null : (output ? to.out() : to.in()).get(home);
    }

    private static void execute(
            Operation operation, Arguments call, @Nullable Device device, Operation.@Nullable Way way) {
        if (device == null || way == null) {
            runReference(operation, call);
            return;
        }
        Device target = holder(call, device);
        try (Loan loan = new Loan(operation.parameters(), call, target, false)) {
            way.code().run(target, loan.arguments());
            loan.copyBack();
        }
    }

    /** Arrays of another open device with the same name are on the same hardware, so the call goes to them. */
    private static Device holder(Arguments call, Device device) {
        for (int k = 0; k < call.count(); k++) {
            if (call.value(k) instanceof DeviceArray<?> array
                    && array.device().name().equals(device.name())) {
                return array.device();
            }
        }
        return device;
    }

    private static void runReference(Operation operation, Arguments call) {
        Object[] inJava = new Object[call.count()];
        Arrays.setAll(inJava, k -> call.value(k) instanceof DeviceArray<?> array ? array.toArray() : call.value(k));
        double[] results = operation.expected(call.with(inJava));
        int next = 0;
        for (int k = 0; k < inJava.length; k++) {
            ArrayKind kind = operation.parameters().get(k).kind();
            if (kind == null || !operation.parameters().get(k).written()) {
                continue;
            }
            long length = ArrayKind.length(inJava[k]);
            for (int i = 0; i < length; i++) {
                kind.set(inJava[k], i, results[next++]);
            }
            if (call.value(k) instanceof DeviceArray<?>) {
                kind.copy(inJava[k], call.value(k));
            }
        }
    }
}
