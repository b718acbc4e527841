package dev.gatun.dispatch;

import java.util.List;
import java.util.Objects;

/** Which measurements may win, and in what order. It is immutable. */
public final class Policy {
    private static final double USUAL_PENALTY = 100;

    private final Criterion criterion;
    private final double penalty;
    private final double ceiling;
    private final boolean reference;

    private Policy(Criterion criterion, double penalty, double ceiling, boolean reference) {
        this.criterion = criterion;
        this.penalty = penalty;
        this.ceiling = ceiling;
        this.reference = reference;
    }

    /**
     * {@return a policy with the penalty 100, under which neither the reference nor an infinite error wins}
     *
     * @param criterion what to pick the least of
     */
    public static Policy of(Criterion criterion) {
        return new Policy(Objects.requireNonNull(criterion, "criterion"), USUAL_PENALTY, Double.MAX_VALUE, false);
    }

    /**
     * {@return this policy with another weight of the error in {@link Criterion#BALANCED}}
     *
     * @param penalty finite, and not negative
     * @throws IllegalArgumentException if it is not
     */
    public Policy withPenalty(double penalty) {
        return new Policy(criterion, finite("penalty", penalty), ceiling, reference);
    }

    /**
     * {@return this policy, with no winner whose error is greater than the ceiling}
     *
     * @param ceiling a relative error: finite, and not negative
     * @throws IllegalArgumentException if it is not
     */
    public Policy withErrorCeiling(double ceiling) {
        return new Policy(criterion, penalty, finite("error ceiling", ceiling), reference);
    }

    /** {@return this policy, under which the reference may win too} */
    public Policy withReference() {
        return new Policy(criterion, penalty, ceiling, true);
    }

    /** {@return what it picks the least of} */
    public Criterion criterion() {
        return criterion;
    }

    /**
     * {@return the measurements that may win, best first} Equals keep their order.
     *
     * @param measurements usually those of one operation and size class
     */
    public List<Measurement> rank(List<Measurement> measurements) {
        return measurements.stream()
                .filter(this::admits)
                .sorted((a, b) -> compare(a.nanos(), a.error(), b.nanos(), b.error()))
                .toList();
    }

    boolean admits(Measurement measurement) {
        return measurement.error() <= ceiling && (reference || !measurement.isReference());
    }

    /** Negative if the first is better. */
    int compare(double nanos, double error, double otherNanos, double otherError) {
        return switch (criterion) {
            case FASTEST -> Double.compare(nanos, otherNanos);
            case MOST_ACCURATE ->
                error != otherError ? Double.compare(error, otherError) : Double.compare(nanos, otherNanos);
            case BALANCED -> Double.compare(nanos * (1 + penalty * error), otherNanos * (1 + penalty * otherError));
        };
    }

    private static double finite(String what, double value) {
        if (!(value >= 0 && value <= Double.MAX_VALUE)) {
            throw new IllegalArgumentException("The " + what + " must be finite and not negative, not " + value);
        }
        return value;
    }
}
