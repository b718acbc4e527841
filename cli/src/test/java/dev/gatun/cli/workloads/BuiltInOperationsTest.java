package dev.gatun.cli.workloads;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.DeviceInfo;
import dev.gatun.dispatch.Judge;
import dev.gatun.dispatch.Measurement;
import dev.gatun.dispatch.Operation;
import dev.gatun.dispatch.ProfileReport;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class BuiltInOperationsTest {
    /** What the rounding of each operation's {@code float} arithmetic may add up to. */
    private static final Map<String, Double> BOUNDS =
            Map.of("saxpy", 2e-7, "blur", 1e-6, "nbody", 1e-4, "options", 1e-3, "mandelbrot", 0.0, "scramble", 0.0);

    /** The sizes end inside a vector and inside a tile. */
    @Test
    void everyImplementationAgreesWithItsReferenceOnEveryDevice() {
        List<Operation> operations = new BuiltInOperations()
                .operations().stream()
                        .map(each -> each.withSizes(
                                each.sizes().getFirst().length == 1
                                        ? List.of(new long[] {1}, new long[] {1031})
                                        : List.of(new long[] {1, 1}, new long[] {131, 7}, new long[] {3, 261})))
                        .toList();
        assertEquals(BOUNDS.keySet(), operations.stream().map(Operation::name).collect(Collectors.toSet()));
        for (DeviceInfo info : Device.list()) {
            try (Device device = Device.open(info.name())) {
                ProfileReport report = Judge.on(List.of(device)).profile(operations);
                assertEquals(List.of(), report.failures());
                int expected = operations.stream()
                        .mapToInt(each -> each.sizes().size()
                                * (1 + each.implementations().size()))
                        .sum();
                assertEquals(
                        expected - (Samples.hasCheapBarriers(device) ? 0 : 3),
                        report.measurements().size());
                for (Measurement each : report.measurements()) {
                    boolean chaotic = each.operation().equals("mandelbrot")
                            && each.implementation().equals("float");
                    assertTrue(each.error() <= (chaotic ? 1 : BOUNDS.get(each.operation())), each::toString);
                }
            }
        }
    }

    @Test
    void theirCodeHashesAreThoseOfAnotherInstance() {
        List<long[]> small = List.of(new long[] {8});
        try (Device device = Device.open("jvm")) {
            ProfileReport report = Judge.on(List.of(device))
                    .profile(new BuiltInOperations()
                            .operations().stream()
                                    .map(each -> each.withSizes(
                                            each.sizes().getFirst().length == 1 ? small : List.of(new long[] {2, 2})))
                                    .toList());
            new BuiltInOperations().operations().forEach(each -> assertTrue(report.covers(each), each::toString));
        }
    }
}
