package dev.gatun.dispatch;

import dev.gatun.Device;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One implementation on one device, with its expected time around one size class: a line through the nearest measurement
 * and the next.
 *
 * @param device null for the reference, as is the way
 * @param work the product of the extents at which it took {@code nanos}
 * @param slope nanoseconds for each further unit of that
 */
record Candidate(
        Route route,
        @Nullable Device device,
        Operation.@Nullable Way way,
        double error,
        double work,
        double nanos,
        double slope) {
    /** The measurements are of one route, by their nearness to the class. */
    static Candidate of(List<Measurement> measured, @Nullable Device device, Operation.@Nullable Way way) {
        Measurement nearest = measured.getFirst();
        double work = work(nearest);
        double slope = measured.stream()
                .filter(other -> work(other) != work)
                .findFirst()
                .map(other -> Math.max(0, (other.nanos() - nearest.nanos()) / (work(other) - work)))
                .orElse(0.0);
        return new Candidate(
                new Route(nearest.device(), nearest.implementation()),
                device,
                way,
                nearest.error(),
                work,
                nearest.nanos(),
                slope);
    }

    private static double work(Measurement measurement) {
        return measurement.extents().stream().mapToDouble(Long::doubleValue).reduce(1, (a, b) -> a * b);
    }

    /** A smaller call is taken to be no quicker than in proportion. */
    double nanos(double callWork) {
        double online = nanos + slope * (callWork - work);
        return callWork < work ? Math.max(online, nanos * callWork / work) : online;
    }
}
