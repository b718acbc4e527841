package dev.gatun.dispatch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The winner of each operation and size class of a {@link ProfileReport}, under one {@link Policy}. It takes the arguments to be
 * on the winner's device; a {@link Router} also counts the cost of getting them there. It is thread-safe, and a repeated
 * look-up takes constant time and allocates nothing.
 */
public final class DispatchTable {
    private record Picks(Optional<Measurement> exact, Optional<Measurement> nearest) {}

    private static final Picks NONE = new Picks(Optional.empty(), Optional.empty());

    private final Map<String, ClassMemo<Picks>> byOperation = new HashMap<>();
    private final List<Measurement> winners = new ArrayList<>();

    DispatchTable(Oracle oracle, Policy policy) {
        oracle.byOperation().forEach((key, classes) -> {
            Map<SizeClass, Measurement> won = new LinkedHashMap<>();
            classes.forEach((size, measurements) ->
                    policy.rank(measurements).stream().findFirst().ifPresent(best -> won.put(size, best)));
            winners.addAll(won.values());
            byOperation.put(
                    key,
                    new ClassMemo<>(size -> new Picks(
                            Optional.ofNullable(won.get(size)),
                            won.keySet().stream()
                                    .filter(other -> other.rank() == size.rank())
                                    .min(size.byNearness())
                                    .map(won::get))));
        });
    }

    /** {@return the winner of each operation and class that has one} */
    public List<Measurement> winners() {
        return Collections.unmodifiableList(winners);
    }

    /**
     * {@return the winner in a class, if the class was profiled with the operation's present code and anything may win}
     *
     * @param operation the operation
     * @param size the class
     */
    public Optional<Measurement> pick(Operation operation, SizeClass size) {
        return picks(operation, size.packed()).exact();
    }

    /**
     * {@return the winner in the closest class that has one, the larger on a tie} The distance between classes is the sum of the
     * differences of their logarithms.
     *
     * @param operation the operation
     * @param size the class
     */
    public Optional<Measurement> pickNearest(Operation operation, SizeClass size) {
        return picks(operation, size.packed()).nearest();
    }

    /**
     * {@return what {@link #pickNearest(Operation, SizeClass)} does for the class of one extent}
     *
     * @param operation the operation
     * @param extent the call's size
     * @throws IllegalArgumentException if it is negative
     */
    public Optional<Measurement> pickNearest(Operation operation, long extent) {
        return picks(operation, SizeClass.pack(extent)).nearest();
    }

    private Picks picks(Operation operation, long size) {
        ClassMemo<Picks> memo = byOperation.get(operation.key());
        return memo == null ? NONE : memo.get(size);
    }
}
