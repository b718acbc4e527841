package dev.gatun.jit.math;

import static dev.gatun.jit.math.Inputs.between;
import static dev.gatun.jit.math.Inputs.binades;
import static dev.gatun.jit.math.Inputs.mixed;
import static dev.gatun.jit.math.Inputs.positive;

import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;

/** A function of one argument, with what it is compared to and the error, in ulps, that it is held to. */
record Unary(
        String name,
        DoubleUnaryOperator ours,
        DoubleUnaryOperator jdk,
        DoubleFunction<Wide> exact,
        double bound,
        Inputs inputs) {
    static List<Unary> all() {
        Inputs tiny =
                mixed(binades(-60, 0), binades(-60, 0), binades(-1074, -60)).signed();
        // Errors peak at the ends of each reduced range.
        Inputs nearHalfPowers = random -> (random.nextInt(-20, 20) + random.nextDouble(0.45, 0.55)) * Math.log(2);
        Inputs nearRootsOfTwo = random -> Math.scalb(random.nextDouble(1.25, 1.5), random.nextInt(-2, 2));
        Inputs nearDiagonals = random -> (random.nextInt(-20, 20) + random.nextDouble(0.47, 0.53)) * (Math.PI / 2);
        Inputs powers = mixed(tiny, nearHalfPowers, between(-1.1, 1.1), between(-45, 45), between(-746, 711));
        Inputs sizes = mixed(
                nearRootsOfTwo,
                positive(),
                between(0.25, 4),
                binades(-53, -1).signed().plus(1));
        Inputs growths = mixed(
                tiny,
                nearRootsOfTwo.plus(-1),
                positive(),
                between(-0.99, 3),
                binades(-53, 0).plus(-1),
                binades(0, 60));
        Inputs cubes = mixed(positive(), between(0.5, 8)).signed();
        Inputs nearAxes = random -> Math.rint(binades(0, 45).next(random)) * (Math.PI / 2);
        Inputs angles =
                mixed(tiny, between(-7, 7), binades(0, 45).signed(), positive().signed(), nearAxes, nearDiagonals);
        Inputs sines = mixed(
                tiny,
                between(0.45, 0.55).signed(),
                between(-1, 1),
                binades(-53, 0).plus(-1).signed());
        Inputs slopes =
                mixed(tiny, between(0.45, 0.55), between(-3, 3), binades(0, 64).signed(), positive());
        return List.of(
                new Unary("exp", Exponentials::exp, Math::exp, Reference::exp, 0.95, powers),
                new Unary("expm1", Exponentials::expm1, Math::expm1, Reference::expm1, 0.9, powers),
                new Unary("sinh", Exponentials::sinh, Math::sinh, Reference::sinh, 2, powers),
                new Unary("cosh", Exponentials::cosh, Math::cosh, Reference::cosh, 2, powers),
                new Unary("tanh", Exponentials::tanh, Math::tanh, Reference::tanh, 2, powers),
                new Unary("log", Logarithms::log, Math::log, Reference::log, 0.9, sizes),
                new Unary("log10", Logarithms::log10, Math::log10, Reference::log10, 0.9, sizes),
                new Unary("log1p", Logarithms::log1p, Math::log1p, Reference::log1p, 0.9, growths),
                new Unary("cbrt", Powers::cbrt, Math::cbrt, Reference::cbrt, 0.51, cubes),
                new Unary("sin", Trigonometry::sin, Math::sin, Reference::sin, 0.9, angles),
                new Unary("cos", Trigonometry::cos, Math::cos, Reference::cos, 0.9, angles),
                new Unary("tan", Trigonometry::tan, Math::tan, Reference::tan, 0.9, angles),
                new Unary("asin", InverseTrigonometry::asin, Math::asin, Reference::asin, 0.9, sines),
                new Unary("acos", InverseTrigonometry::acos, Math::acos, Reference::acos, 0.9, sines),
                new Unary("atan", InverseTrigonometry::atan, Math::atan, Reference::atan, 0.9, slopes));
    }

    @Override
    public String toString() {
        return name;
    }
}
