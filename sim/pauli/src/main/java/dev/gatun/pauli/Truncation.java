package dev.gatun.pauli;

import dev.gatun.pauli.store.Rule;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which terms to keep. It applies to the whole sum after each gate, once equal strings are summed, and once for a circuit with no gates.
 * No policy's result depends on how the sum is split.
 */
public final class Truncation {
    /** Keeps the depth of a combination far from that of the stack. */
    private static final int MOST_PARTS = 64;

    /** What a policy asks of a sum, in terms of its parts. */
    sealed interface Node {}

    record Local(Rule rule) implements Node {}

    record Top(long count, boolean exact) implements Node {}

    record Collapse(long limit, long seed) implements Node {}

    record And(Node first, Node second) implements Node {}

    record Or(Node first, Node second) implements Node {}

    private final Node node;
    private final String text;
    private final int parts;
    private final boolean weighs;
    private final boolean collapses;

    private Truncation(Node node, String text, int parts, boolean weighs, boolean collapses) {
        if (parts > MOST_PARTS) throw new IllegalArgumentException("A truncation has at most " + MOST_PARTS + " parts");
        this.node = node;
        this.text = text;
        this.parts = parts;
        this.weighs = weighs;
        this.collapses = collapses;
    }

    /** {@return the policy that keeps every term that is not zero} */
    public static Truncation none() {
        return cutoff(0);
    }

    /**
     * {@return the policy that drops each term whose coefficient's magnitude is at most a cutoff}
     *
     * @param cutoff finite and not negative
     * @throws IllegalArgumentException if it is not
     */
    public static Truncation cutoff(double cutoff) {
        if (cutoff < 0 || !Double.isFinite(cutoff)) {
            throw new IllegalArgumentException("A cutoff must be finite and not negative, not " + cutoff);
        }
        return new Truncation(new Local(new Rule.Cutoff(Math.abs(cutoff))), "cutoff(" + cutoff + ")", 1, false, false);
    }

    /**
     * {@return the policy that drops each term with more letters other than I than this} Cliffords change weights, so under this policy
     * they cost as much as other gates.
     *
     * @param weight not negative
     * @throws IllegalArgumentException if it is negative
     */
    public static Truncation maxWeight(int weight) {
        atLeast(0, weight, "A weight");
        return new Truncation(new Local(new Rule.Weight(weight)), "maxWeight(" + weight + ")", 1, true, false);
    }

    /**
     * {@return the policy that keeps exactly so many terms, those of the largest magnitudes} A hash of the strings breaks ties.
     *
     * @param count at least 1
     * @throws IllegalArgumentException if it is less
     */
    public static Truncation top(long count) {
        return new Truncation(new Top(atLeast(1, count, "A count"), true), "top(" + count + ")", 1, false, false);
    }

    /**
     * {@return the policy that keeps the terms from the least power of two on that leaves at most so many} It reads the sum once where
     * {@link #top} reads it about three times. If the largest octave alone has too many terms, it is cut more finely.
     *
     * @param count at least 1
     * @throws IllegalArgumentException if it is less
     */
    public static Truncation approximateTop(long count) {
        return new Truncation(
                new Top(atLeast(1, count, "A count"), false), "approximateTop(" + count + ")", 1, false, false);
    }

    /**
     * {@return the policy that replaces a sum of too many terms by one of them} It is drawn with a probability in proportion to its squared
     * coefficient, and gets the norm of them all. So a run is one sample of which strings carry the norm, as for out-of-time-order
     * correlators. It is no estimate of an expectation value.
     *
     * @param limit the most terms that are left alone; at least 1
     * @param seed decides the draws, together with the number of gates that the sum has been through
     * @throws IllegalArgumentException if the limit is less
     */
    public static Truncation collapse(long limit, long seed) {
        return new Truncation(
                new Collapse(atLeast(1, limit, "A limit"), seed),
                "collapse(" + limit + ", " + seed + ")",
                1,
                false,
                true);
    }

    /**
     * {@return the policy that applies this one, and then another to what is left}
     *
     * @param next the other policy
     * @throws IllegalArgumentException if this one has a collapse, which must come last, or the two have more than 64 parts
     */
    public Truncation and(Truncation next) {
        if (collapses) throw new IllegalArgumentException("A collapse changes a coefficient, so it must come last");
        return joined(new And(node, next.node), "and", next);
    }

    /**
     * {@return the policy that keeps what this one would, and also what another would}
     *
     * @param other the other policy
     * @throws IllegalArgumentException if either has a collapse, or the two have more than 64 parts
     */
    public Truncation or(Truncation other) {
        if (collapses || other.collapses) {
            throw new IllegalArgumentException("A collapse replaces the whole sum, so it cannot be one side of an or");
        }
        return joined(new Or(node, other.node), "or", other);
    }

    /** {@return the calls that made it, such as {@code cutoff(0.001).and(maxWeight(6))}} */
    @Override
    public String toString() {
        return text;
    }

    Node node() {
        return node;
    }

    boolean weighs() {
        return weighs;
    }

    /** The policy as a rule, or null if it must look at the whole sum. */
    @Nullable
    Rule asRule() {
        return asRule(node);
    }

    /** What can be applied to each term before the policy looks at the whole sum, without changing the result. */
    Rule leadingRule() {
        return leadingRule(node);
    }

    private static @Nullable Rule asRule(Node node) {
        if (node instanceof Local local) return local.rule;
        if (node instanceof And and) return both(asRule(and.first), asRule(and.second), true);
        return node instanceof Or or ? both(asRule(or.first), asRule(or.second), false) : null;
    }

    private static @Nullable Rule both(@Nullable Rule first, @Nullable Rule second, boolean and) {
        return first == null || second == null ? null : and ? first.and(second) : first.or(second);
    }

    private static Rule leadingRule(Node node) {
        if (!(node instanceof And and)) return Objects.requireNonNullElse(asRule(node), Rule.all());
        Rule first = asRule(and.first);
        return first != null ? first.and(leadingRule(and.second)) : leadingRule(and.first);
    }

    private Truncation joined(Node both, String word, Truncation other) {
        return new Truncation(
                both,
                text + "." + word + "(" + other + ")",
                parts + other.parts,
                weighs || other.weighs,
                other.collapses);
    }

    private static long atLeast(int least, long number, String what) {
        if (number < least) throw new IllegalArgumentException(what + " must be at least " + least + ", not " + number);
        return number;
    }
}
