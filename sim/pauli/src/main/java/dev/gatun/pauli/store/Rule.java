package dev.gatun.pauli.store;

import java.util.List;

/** Says of each term alone whether it stays. */
public sealed interface Rule {
    static Rule all() {
        return new Cutoff(0);
    }

    /** Appends this rule's tests to a {@link Filter.Program}'s, and returns where they start. */
    int encode(List<long[]> tests, int ifKept, int ifDropped);

    default Rule and(Rule other) {
        if (this instanceof Cutoff a && other instanceof Cutoff b) return a.cutoff > b.cutoff ? a : b;
        return keepsAll() ? other : other.keepsAll() ? this : new Both(this, other);
    }

    default Rule or(Rule other) {
        return keepsAll() || other.keepsAll() ? all() : new Either(this, other);
    }

    default boolean keepsAll() {
        return this instanceof Cutoff only && only.cutoff == 0;
    }

    record Cutoff(double cutoff) implements Rule {
        @Override
        public int encode(List<long[]> tests, int ifKept, int ifDropped) {
            return append(tests, Filter.Program.CUTOFF, ifKept, ifDropped, Double.doubleToRawLongBits(cutoff), 0, 0);
        }
    }

    record Weight(int most) implements Rule {
        @Override
        public int encode(List<long[]> tests, int ifKept, int ifDropped) {
            return append(tests, Filter.Program.WEIGHT, ifKept, ifDropped, most, 0, 0);
        }
    }

    /** Keeps the terms whose {@link Rank} is greater than this. */
    record Above(long major, long minor, long salt) implements Rule {
        @Override
        public int encode(List<long[]> tests, int ifKept, int ifDropped) {
            return append(tests, Filter.Program.RANK, ifKept, ifDropped, major, minor, salt);
        }
    }

    record Both(Rule first, Rule second) implements Rule {
        @Override
        public int encode(List<long[]> tests, int ifKept, int ifDropped) {
            return first.encode(tests, second.encode(tests, ifKept, ifDropped), ifDropped);
        }
    }

    record Either(Rule first, Rule second) implements Rule {
        @Override
        public int encode(List<long[]> tests, int ifKept, int ifDropped) {
            return first.encode(tests, ifKept, second.encode(tests, ifKept, ifDropped));
        }
    }

    private static int append(List<long[]> tests, long... test) {
        tests.add(test);
        return Filter.Program.TEST * (tests.size() - 1);
    }
}
