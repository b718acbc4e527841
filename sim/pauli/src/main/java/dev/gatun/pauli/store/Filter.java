package dev.gatun.pauli.store;

import dev.gatun.LongArray;
import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.algebra.Tableau;
import org.jspecify.annotations.Nullable;

/** A {@link Rule} as a kernel applies it. Its class selects the kernel's code. None keeps a zero. */
public sealed interface Filter {
    boolean keeps(long[] key, double value);

    /** The usual rule, which needs no key. */
    record Cutoff(double cutoff) implements Filter {
        @Override
        public boolean keeps(long[] key, double value) {
            return Math.abs(value) > cutoff;
        }
    }

    /**
     * Any rule, as tests that each name the next one to try.
     *
     * @param frame the tableau that gives a key its true weight, or null if it has that already
     */
    record Program(LongArray tests, int first, @Nullable LongArray frame) implements Filter {
        static final int KEEP = -1;
        static final int DROP = -2;

        /** A test's longs: its kind, the next test if it passes, the next if it fails, and three operands. */
        static final int TEST = 6;

        static final int CUTOFF = 0;
        static final int WEIGHT = 1;
        static final int RANK = 2;

        @Override
        public boolean keeps(long[] key, double value) {
            int at = value == 0 ? DROP : first;
            while (at >= 0) at = (int) tests.get(at + (passes(at, key, value) ? 1 : 2));
            return at == KEEP;
        }

        private boolean passes(int at, long[] key, double value) {
            long kind = tests.get(at);
            long operand = tests.get(at + 3);
            if (kind == CUTOFF) return Math.abs(value) > Double.longBitsToDouble(operand);
            if (kind == WEIGHT) return weight(key) <= operand;
            long major = Rank.major(key, value, tests.get(at + 5));
            return major > operand || (major == operand && Rank.minor(key) > tests.get(at + 4));
        }

        private int weight(long[] key) {
            LongArray rows = frame;
            if (rows == null) return Keys.weight(key);
            long[] image = new long[key.length];
            Tableau.map(at -> rows.get(at), key, image);
            return Keys.weight(image);
        }
    }
}
