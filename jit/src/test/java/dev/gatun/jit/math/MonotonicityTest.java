package dev.gatun.jit.math;

import static org.junit.jupiter.api.Assertions.fail;

import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Walks runs of neighbouring doubles. Where a function is flat, a run at a random place shows one value, so each run is
 * repeated at the nearest place where the value changes.
 */
class MonotonicityTest {
    private static final int RUN = 12;
    private static final double LN2 = StrictMath.log(2);

    private final SplittableRandom random = new SplittableRandom(3);

    /** Math asks for no monotonicity of the hyperbolic functions. */
    static List<Unary> monotonic() {
        Set<String> exempt = Set.of("sinh", "cosh", "tanh");
        return Unary.all().stream().filter(f -> !exempt.contains(f.name())).toList();
    }

    @ParameterizedTest
    @MethodSource("monotonic")
    void aFunctionOfOneArgumentIsMonotonicAtRandomPlaces(Unary function) {
        for (int i = Inputs.count(10_000); i > 0; i--) {
            check(
                    function.name(),
                    function.ours(),
                    function.exact(),
                    function.inputs().next(random));
        }
    }

    @ParameterizedTest
    @MethodSource("monotonic")
    void aFunctionOfOneArgumentIsMonotonicWhereItsReductionChanges(Unary function) {
        DoubleStream powers = IntStream.range(-1074, 1024).mapToDouble(k -> Math.scalb(1.0, k));
        DoubleStream boundaries = switch (function.name()) {
            case "exp", "expm1" -> IntStream.range(0, 1076).mapToDouble(k -> (k + 0.5) * LN2);
            case "log", "log10" -> IntStream.range(-1074, 1024).mapToDouble(k -> Math.scalb(Math.sqrt(2), k));
            case "log1p" -> IntStream.range(-53, 1024).mapToDouble(k -> Math.scalb(Math.sqrt(2), k) - 1);
            case "sin", "cos", "tan" -> IntStream.range(0, Inputs.count(2_000)).mapToDouble(k -> k * (Math.PI / 4));
            default -> DoubleStream.empty();
        };
        DoubleStream.concat(DoubleStream.concat(powers, boundaries), DoubleStream.of(708))
                .forEach(x -> {
                    check(function.name(), function.ours(), function.exact(), x);
                    check(function.name(), function.ours(), function.exact(), -x);
                });
    }

    @ParameterizedTest
    @MethodSource("dev.gatun.jit.math.Binary#all")
    void aFunctionOfTwoArgumentsIsMonotonicInEach(Binary function) {
        for (int i = Inputs.count(10_000); i > 0; i--) {
            double x = function.first().next(random);
            checkBoth(function, x, function.second().apply(x).next(random));
        }
    }

    @Test
    void aPowerIsMonotonicWhereItsReductionsChangeAndAroundItsShortcuts() {
        Binary pow = Binary.all().getFirst();
        for (int i = Inputs.count(4_000); i > 0; i--) {
            double x = pow.first().next(random);
            checkBoth(pow, x, (random.nextInt(-40, 40) + 0.5) * LN2 / StrictMath.log(x));
            checkBoth(pow, x, Math.scalb(1.0, random.nextInt(-8, 0)) / StrictMath.log(x));
            checkBoth(pow, x, 2);
            checkBoth(pow, x, 0.5);
            double boundary = Math.scalb(Math.sqrt(2), random.nextInt(-8, 8));
            checkBoth(pow, boundary, pow.second().apply(boundary).next(random));
        }
    }

    private static void checkBoth(Binary f, double x, double y) {
        check(
                f + "(_, " + y + ")",
                t -> f.ours().applyAsDouble(t, y),
                t -> f.exact().apply(t, y),
                x);
        check(
                f + "(" + x + ", _)",
                t -> f.ours().applyAsDouble(x, t),
                t -> f.exact().apply(x, t),
                y);
    }

    private static void check(String name, DoubleUnaryOperator ours, DoubleFunction<Wide> exact, double x) {
        walk(name, ours, exact, x);
        walk(name, ours, exact, nextChange(ours, x));
    }

    /** A place beyond x where the value stops being that at x, found by doubling and halving a step; else x. */
    private static double nextChange(DoubleUnaryOperator f, double x) {
        double value = f.applyAsDouble(x);
        long step = 1;
        while (f.applyAsDouble(moved(x, step)) == value) {
            step *= 2;
            if (step > 1L << 54) {
                return x;
            }
        }
        long same = 0;
        for (step /= 2; step > 0; step /= 2) {
            same += f.applyAsDouble(moved(x, same + step)) == value ? step : 0;
        }
        return moved(x, same);
    }

    /** A run that both rises and falls must do so with the exact function, as at an extremum or a pole. */
    private static void walk(String name, DoubleUnaryOperator ours, DoubleFunction<Wide> exact, double centre) {
        double[] values = new double[2 * RUN + 1];
        boolean rises = false;
        boolean falls = false;
        for (int i = 0; i < values.length; i++) {
            values[i] = ours.applyAsDouble(moved(centre, i - RUN));
            rises |= i > 0 && values[i] > values[i - 1];
            falls |= i > 0 && values[i] < values[i - 1];
        }
        for (int i = 1; rises && falls && i < values.length; i++) {
            double step = values[i] - values[i - 1];
            double from = moved(centre, i - 1 - RUN);
            double to = moved(centre, i - RUN);
            if (Math.abs(step) > 0
                    && step * exact.apply(to).minus(exact.apply(from)).high() <= 0) {
                fail("%s goes the wrong way from %a to %a".formatted(name, from, to));
            }
        }
    }

    /** The double that many places further from zero; NaN past either end. */
    private static double moved(double x, long places) {
        long bits = Double.doubleToRawLongBits(Math.abs(x)) + places;
        double size = Double.longBitsToDouble(bits);
        return bits > 0 && Double.isFinite(size) ? Math.copySign(size, x) : Double.NaN;
    }
}
