package dev.gatun.jit.math;

import static dev.gatun.jit.math.Inputs.between;
import static dev.gatun.jit.math.Inputs.binades;
import static dev.gatun.jit.math.Inputs.mixed;
import static dev.gatun.jit.math.Inputs.positive;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleFunction;

/** A function of two arguments, as {@link Unary}. The second argument's distribution depends on the first. */
record Binary(
        String name,
        DoubleBinaryOperator ours,
        DoubleBinaryOperator jdk,
        BiFunction<Double, Double, Wide> exact,
        double bound,
        Inputs first,
        DoubleFunction<Inputs> second) {
    static List<Binary> all() {
        Inputs bases =
                mixed(positive(), between(0.68, 1.45), binades(-52, -1).signed().plus(1));
        Inputs logs = mixed(between(-746, 711), between(-2, 2), binades(-60, 9).signed());
        DoubleFunction<Inputs> exponents = x -> random -> logs.next(random) / StrictMath.log(x);
        Inputs sides = mixed(positive(), binades(-3, 3), binades(-1074, -1015)).signed();
        Inputs ratios = mixed(between(0.2, 1), between(0.5, 0.55), binades(-60, 0));
        DoubleFunction<Inputs> others =
                x -> mixed(sides, random -> Math.max(Math.abs(x) * ratios.next(random), Double.MIN_VALUE))
                        .signed();
        // HotSpot's own Math.pow breaks the specification: it takes -(2^52 - 0.5) for an odd power of -0.0.
        return List.of(
                new Binary("pow", Powers::pow, StrictMath::pow, Reference::pow, 0.9, bases, exponents),
                new Binary("hypot", Powers::hypot, Math::hypot, Reference::hypot, 1.25, sides, others),
                new Binary("atan2", InverseTrigonometry::atan2, Math::atan2, Reference::atan2, 1.8, sides, others));
    }

    @Override
    public String toString() {
        return name;
    }
}
