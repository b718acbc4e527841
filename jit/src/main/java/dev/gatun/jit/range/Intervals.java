package dev.gatun.jit.range;

/**
 * Interval arithmetic with Java's wrap-around: a result that may wrap is any value of its type. An interval whose low
 * end is above its high end is empty, and stands for code that no item reaches.
 */
final class Intervals {
    private final long[] low;
    private final long[] high;
    private int at;
    private long least;
    private long most;

    Intervals(int count) {
        low = new long[count];
        high = new long[count];
    }

    boolean isEmpty(int k) {
        return low[k] > high[k];
    }

    long high(int k) {
        return high[k];
    }

    void evaluate(Rule[] rules, long[] inputs) {
        for (at = 0; at < rules.length; at++) {
            Rule rule = rules[at];
            least = rule.wide() ? Long.MIN_VALUE : Integer.MIN_VALUE;
            most = rule.wide() ? Long.MAX_VALUE : Integer.MAX_VALUE;
            boolean unreached = false;
            for (int n = 0; n < rule.kind().arity; n++) unreached |= isEmpty(rule.operand(n));
            if (!unreached) {
                set(least, most);
                apply(rule, inputs);
            } else if (rule.kind() == Rule.Kind.UNION) {
                int other = isEmpty(rule.a()) ? rule.b() : rule.a();
                set(low[other], high[other]);
            } else {
                set(1, 0);
            }
        }
    }

    /** Narrows the current interval, which starts as the whole type, if the rule allows. */
    private void apply(Rule rule, long[] inputs) {
        long aLow = low[rule.a()];
        long aHigh = high[rule.a()];
        long bLow = low[rule.b()];
        long bHigh = high[rule.b()];
        int count = (int) bLow & (rule.wide() ? 63 : 31);
        switch (rule.kind()) {
            case ANY -> {}
            case CONSTANT -> set(rule.k(), rule.k());
            case INPUT -> set(inputs[(int) rule.k()], inputs[(int) rule.k()]);
            case COORDINATE -> set(0, aHigh - 1);
            case UNION -> set(Math.min(aLow, bLow), Math.max(aHigh, bHigh));
            case NARROW -> setIfFits(aLow, aHigh);
            case ABS -> {
                if (aLow > least) set(Math.max(0, Math.max(aLow, -aHigh)), Math.max(-aLow, aHigh));
            }
            case ADD -> setIfFits(sum(aLow, bLow), sum(aHigh, bHigh));
            case SUB -> {
                if (bLow > Long.MIN_VALUE) setIfFits(sum(aLow, -bHigh), sum(aHigh, -bLow));
            }
            case MUL -> multiply(aLow, aHigh, bLow, bHigh);
            case DIV -> {
                if (bLow > 0) set(Math.min(aLow / bLow, aLow / bHigh), Math.max(aHigh / bLow, aHigh / bHigh));
            }
            case REM -> {
                if (bLow > 0) set(aLow < 0 ? Math.max(aLow, 1 - bHigh) : 0, aHigh > 0 ? Math.min(aHigh, bHigh - 1) : 0);
            }
            case MIN -> set(Math.min(aLow, bLow), Math.min(aHigh, bHigh));
            case MAX -> set(Math.max(aLow, bLow), Math.max(aHigh, bHigh));
            case AND -> {
                if (aLow >= 0 || bLow >= 0) set(0, Math.min(aLow >= 0 ? aHigh : most, bLow >= 0 ? bHigh : most));
            }
            case OR -> {
                if (aLow >= 0 && bLow >= 0) set(0, Long.MAX_VALUE >> (Long.numberOfLeadingZeros(aHigh | bHigh) - 1));
            }
            case SHL -> {
                if (bLow == bHigh && count < 63) multiply(aLow, aHigh, 1L << count, 1L << count);
            }
            case SHR, USHR -> {
                if (aLow < 0 && rule.kind() == Rule.Kind.USHR) {
                    if (bLow == bHigh && count > 0) set(0, most >> (count - 1));
                } else if (bLow == bHigh) {
                    set(aLow >> count, aHigh >> count);
                } else {
                    set(Math.min(aLow, 0), Math.max(aHigh, 0));
                }
            }
            case AT_MOST -> set(aLow, Math.min(aHigh, sum(bHigh, -rule.k())));
            case AT_LEAST -> set(Math.max(aLow, sum(bLow, rule.k())), aHigh);
            case OTHER_THAN -> {
                if (bLow != bHigh) set(aLow, aHigh);
                else if (aLow == bLow && aHigh == bLow) set(1, 0);
                else set(aLow == bLow ? aLow + 1 : aLow, aHigh == bLow ? aHigh - 1 : aHigh);
            }
            case BELOW -> {
                if (bLow >= 0) set(Math.max(aLow, 0), Math.min(aHigh, bHigh - 1));
                else set(aLow, aHigh);
            }
            case COUNTER -> {
                long limit = high[rule.c()];
                if (rises(aHigh, bLow, bHigh, limit)) set(aLow, Math.max(aHigh, limit + bHigh));
            }
            case TRIPS -> {
                long limit = high[rule.c()];
                boolean ends = bLow > 0 && rises(aHigh, bLow, bHigh, limit) && aLow > Long.MIN_VALUE;
                long span = ends ? Math.max(sum(limit, -aLow), 0) : Long.MAX_VALUE;
                set(0, span == Long.MAX_VALUE ? span : sum(span / bLow, 2));
            }
            case STRIDE -> {
                long stride = bLow == bHigh && rises(aHigh, bLow, bHigh, high[rule.c()]) ? bLow : 0;
                set(stride, stride);
            }
            case STEPS -> {
                long stride = high[rule.c()];
                boolean known = stride > 0 && bLow > Long.MIN_VALUE && aHigh >= bLow;
                long span = known ? sum(aHigh, -bLow) : Long.MAX_VALUE;
                set(aLow, span == Long.MAX_VALUE ? aHigh : Math.min(aHigh, sum(bHigh, span - span % stride)));
            }
            case MIRROR -> set(~aHigh, ~aLow);
        }
    }

    /** Whether a counter never steps down and never wraps around. */
    private boolean rises(long start, long leastStep, long mostStep, long limit) {
        return leastStep >= 0 && Math.max(start, limit) <= most - mostStep;
    }

    private void multiply(long aLow, long aHigh, long bLow, long bHigh) {
        long p = product(aLow, bLow);
        long q = product(aLow, bHigh);
        long r = product(aHigh, bLow);
        long s = product(aHigh, bHigh);
        setIfFits(Math.min(Math.min(p, q), Math.min(r, s)), Math.max(Math.max(p, q), Math.max(r, s)));
    }

    /** An end at either extreme of long may stand for an overflow. */
    private void setIfFits(long from, long to) {
        if (from >= least && to <= most && from != Long.MIN_VALUE && to != Long.MAX_VALUE) set(from, to);
    }

    private void set(long from, long to) {
        low[at] = from;
        high[at] = to;
    }

    /** The sum, or the nearest long to it. */
    static long sum(long a, long b) {
        long sum = a + b;
        return ((a ^ sum) & (b ^ sum)) >= 0 ? sum : a < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    /** The product, or the nearest long to it. */
    static long product(long a, long b) {
        long upper = Math.multiplyHigh(a, b);
        return upper == (a * b) >> 63 ? a * b : upper < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
}
