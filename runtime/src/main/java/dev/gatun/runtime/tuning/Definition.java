package dev.gatun.runtime.tuning;

import dev.gatun.Device;
import dev.gatun.LaunchTarget;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A tunable as its builder left it.
 *
 * @param candidates in the order in which they are preferred until a key is measured
 * @param reference the one of them whose output counts as right
 * @param onRequest whether only a warm-up or a judge has it measure
 * @param scratch makes the arguments to measure on; null to copy every array of a record
 */
public record Definition<A>(
        String name,
        List<Entrant<A>> candidates,
        Entrant<A> reference,
        @Nullable BiFunction<A, Copies, A> scratch,
        double tolerance,
        boolean onRequest) {
    /**
     * One candidate.
     *
     * @param code the user's objects that decide what it does
     */
    public record Entrant<A>(
            String name, BiPredicate<Device, A> accepts, BiConsumer<LaunchTarget, A> body, List<?> code) {}

    List<Entrant<A>> accepting(Device device, A arguments) {
        List<Entrant<A>> accepting = new ArrayList<>();
        for (Entrant<A> candidate : candidates) {
            if (candidate.accepts.test(device, arguments)) {
                accepting.add(candidate);
            }
        }
        return accepting;
    }

    A scratchOf(A arguments, Copies copies) {
        return scratch == null ? copies.ofAll(arguments, name) : scratch.apply(arguments, copies);
    }

    /** All that a stored ranking relies on. */
    List<Object> parts() {
        List<Object> parts = new ArrayList<>(List.of(name, reference.name, tolerance));
        for (Entrant<A> candidate : candidates) {
            parts.add(candidate.name);
            parts.addAll(candidate.code);
        }
        return parts;
    }
}
