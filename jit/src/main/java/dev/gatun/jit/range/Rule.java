package dev.gatun.jit.range;

/**
 * One step of a {@link RangeProgram}: how an interval follows from up to three earlier ones, numbered a, b and c.
 *
 * @param wide whether the result is a long, and so where it would wrap around
 * @param k a number whose meaning depends on the kind
 */
record Rule(Kind kind, boolean wide, int a, int b, int c, long k) {
    enum Kind {
        /** Any value of the type. */
        ANY(0),
        /** Exactly k. */
        CONSTANT(0),
        /** Exactly the launch-invariant value numbered k. */
        INPUT(0),
        /** A coordinate below the extent a. */
        COORDINATE(1),
        /** Everything from a to b. */
        UNION(2),
        NARROW(1),
        ABS(1),
        ADD(2),
        SUB(2),
        MUL(2),
        DIV(2),
        REM(2),
        MIN(2),
        MAX(2),
        AND(2),
        /** An or, or an exclusive or. */
        OR(2),
        SHL(2),
        SHR(2),
        USHR(2),
        /** The part of a that can be at most b - k. */
        AT_MOST(2),
        /** The part of a that can be at least b + k. */
        AT_LEAST(2),
        /** The part of a that can differ from b. */
        OTHER_THAN(2),
        /** The part of a that can be below b, unsigned. */
        BELOW(2),
        /** The values of a counter that starts at a and grows by b for as long as it is at most c. */
        COUNTER(3),
        /** How often a loop with such a counter can start an iteration. */
        TRIPS(3),
        /** The one step of such a counter if it never wraps around, and else 0. */
        STRIDE(3),
        /** The part of a that is reached from b by steps of c, or all of a if c is 0. */
        STEPS(3),
        /** Minus one minus a. It turns a falling counter into a rising one, and cannot overflow. */
        MIRROR(1);

        final int arity;

        Kind(int arity) {
            this.arity = arity;
        }
    }

    int operand(int n) {
        return n == 0 ? a : n == 1 ? b : c;
    }
}
