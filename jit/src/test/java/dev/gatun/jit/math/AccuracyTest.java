package dev.gatun.jit.math;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestReporter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AccuracyTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @ParameterizedTest
    @MethodSource("dev.gatun.jit.math.Unary#all")
    void aFunctionOfOneArgumentKeepsItsErrorBound(Unary function, TestReporter reporter) {
        double worst = 0;
        for (int i = Inputs.count(20_000); i > 0; i--) {
            double x = function.inputs().next(random);
            double error = function.exact().apply(x).ulpsTo(function.ours().applyAsDouble(x));
            assertTrue(error < function.bound(), () -> "%s(%a) is %.3f ulps off".formatted(function, x, error));
            worst = Math.max(worst, error);
        }
        reporter.publishEntry(function.name(), "%.3f ulps".formatted(worst));
    }

    @ParameterizedTest
    @MethodSource("dev.gatun.jit.math.Binary#all")
    void aFunctionOfTwoArgumentsKeepsItsErrorBound(Binary function, TestReporter reporter) {
        double worst = 0;
        for (int i = Inputs.count(20_000); i > 0; i--) {
            double x = function.first().next(random);
            double y = function.second().apply(x).next(random);
            double error = function.exact().apply(x, y).ulpsTo(function.ours().applyAsDouble(x, y));
            assertTrue(error < function.bound(), () -> "%s(%a, %a) is %.3f ulps off".formatted(function, x, y, error));
            worst = Math.max(worst, error);
        }
        reporter.publishEntry(function.name(), "%.3f ulps".formatted(worst));
    }

    @Test
    void inEveryBinadeTheArgumentsClosestToAnAxisAreReducedExactly() {
        int checked = 0;
        for (int e = -52; e <= 971; e++) {
            for (double x : Reference.closestToAxes(e)) {
                String place = Double.toHexString(x);
                assertTrue(Reference.sin(x).ulpsTo(Trigonometry.sin(x)) < 0.6, place);
                assertTrue(Reference.cos(x).ulpsTo(Trigonometry.cos(x)) < 0.6, place);
                assertTrue(Reference.tan(x).ulpsTo(Trigonometry.tan(x)) < 0.6, place);
                checked++;
            }
        }
        assertTrue(checked > 2_000, "only " + checked + " arguments");
    }
}
