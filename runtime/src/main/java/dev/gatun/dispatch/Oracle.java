package dev.gatun.dispatch;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Every measurement of a {@link ProfileReport}, by operation and size class. It has none of an operation whose implementations
 * have changed since. It is immutable.
 */
public final class Oracle {
    private final Map<String, Map<SizeClass, List<Measurement>>> byOperation = new LinkedHashMap<>();

    Oracle(ProfileReport report) {
        for (Measurement measurement : report.measurements()) {
            String label = Operation.label(measurement.operation(), measurement.elementType());
            byOperation
                    .computeIfAbsent(
                            Operation.key(
                                    label,
                                    Objects.requireNonNull(report.operations().get(label))),
                            _ -> new LinkedHashMap<>())
                    .computeIfAbsent(measurement.sizeClass(), _ -> new ArrayList<>())
                    .add(measurement);
        }
    }

    /**
     * {@return the classes in which an operation was profiled}
     *
     * @param operation the operation
     */
    public List<SizeClass> sizeClasses(Operation operation) {
        return List.copyOf(of(operation).keySet());
    }

    /**
     * {@return the measurements in one class, the reference's too}
     *
     * @param operation the operation
     * @param size the class
     */
    public List<Measurement> measurements(Operation operation, SizeClass size) {
        return List.copyOf(of(operation).getOrDefault(size, List.of()));
    }

    /**
     * {@return the measurements in one class that may win, best first} The first is the {@link DispatchTable}'s pick.
     *
     * @param operation the operation
     * @param size the class
     * @param policy how to rank them
     */
    public List<Measurement> ranking(Operation operation, SizeClass size, Policy policy) {
        return policy.rank(measurements(operation, size));
    }

    private Map<SizeClass, List<Measurement>> of(Operation operation) {
        return byOperation.getOrDefault(operation.key(), Map.of());
    }

    /** By {@link Operation#key()}. */
    Map<String, Map<SizeClass, List<Measurement>>> byOperation() {
        return byOperation;
    }
}
