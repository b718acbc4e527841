package dev.gatun.pauli;

import dev.gatun.LongArray;
import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.store.Filter;
import dev.gatun.pauli.store.Meter;
import dev.gatun.pauli.store.Rank;
import dev.gatun.pauli.store.Rule;
import dev.gatun.pauli.store.Store;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Works out, with all partitions, which rule a policy comes to for the sum as it stands. */
final class Verdict {
    private final Team team;
    private final Store store;
    private final @Nullable LongArray frame;
    private final long gate;
    private final long terms;
    private double magnitude;

    /**
     * @param frame as in {@link Filter.Program}
     * @param gate how many gates the sum has ever been through
     * @param terms on all partitions
     */
    Verdict(Team team, Store store, @Nullable LongArray frame, long gate, long terms) {
        this.team = team;
        this.store = store;
        this.frame = frame;
        this.gate = gate;
        this.terms = terms;
    }

    /** 0, or the magnitude that a collapse gives its survivor. */
    double magnitude() {
        return magnitude;
    }

    /** @param among keeps the terms that this part of the policy gets to see */
    Rule of(Truncation.Node node, Rule among) {
        if (node instanceof Truncation.Local local) return local.rule();
        if (node instanceof Truncation.Top top) return largest(top.count(), top.count(), top.exact(), among, 0);
        if (node instanceof Truncation.Or or) return of(or.first(), among).or(of(or.second(), among));
        if (node instanceof Truncation.And and) {
            Rule first = of(and.first(), among);
            return first.and(of(and.second(), among.and(first)));
        }
        Truncation.Collapse collapse = (Truncation.Collapse) node;
        Rule survivor =
                largest(collapse.limit(), 1, true, among, Keys.random(Keys.random(collapse.seed(), 0), gate) | 1);
        if (!survivor.keepsAll()) {
            magnitude = Total.of(team, store, new Meter.Magnitude(store.program(among, frame)))
                    .rootOfSquares();
        }
        return survivor;
    }

    /** If there are more terms than the limit, finds the rank of the last of so many, a digit at a time. */
    private Rule largest(long limit, long count, boolean exact, Rule among, long salt) {
        if (terms <= limit) return Rule.all();
        Filter filter = store.program(among, frame);
        long left = count;
        for (Rank rank = new Rank(0, 0, 0, salt); ; ) {
            long[] bins = Team.sums(team.agree(store.histogram(filter, rank)));
            if (rank.digit() == 0 && Arrays.stream(bins).sum() <= limit) return Rule.all();
            int bin = bins.length - 1;
            while (bins[bin] <= left) left -= bins[bin--];
            if (left == 0 || (!exact && left < count) || rank.digit() == Rank.DIGITS - 1) return rank.above(bin);
            rank = rank.with(bin);
        }
    }
}
