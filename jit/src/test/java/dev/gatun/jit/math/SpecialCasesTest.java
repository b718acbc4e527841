package dev.gatun.jit.math;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SpecialCasesTest {
    private final SplittableRandom random = new SplittableRandom(2);

    @ParameterizedTest
    @MethodSource("dev.gatun.jit.math.Unary#all")
    void aFunctionOfOneArgumentAgreesWithMathAtTheEdges(Unary function) {
        for (double x : Inputs.edges()) {
            assertAgrees(
                    function.jdk().applyAsDouble(x),
                    function.ours().applyAsDouble(x),
                    isSpecial(x),
                    () -> "%s(%a)".formatted(function, x));
        }
    }

    @ParameterizedTest
    @MethodSource("dev.gatun.jit.math.Binary#all")
    void aFunctionOfTwoArgumentsAgreesWithMathAtEveryPairOfEdges(Binary function) {
        double[] edges = Inputs.edges();
        for (double x : edges) {
            for (double y : edges) {
                assertAgrees(
                        function.jdk().applyAsDouble(x, y),
                        function.ours().applyAsDouble(x, y),
                        isSpecial(x) || isSpecial(y),
                        () -> "%s(%a, %a)".formatted(function, x, y));
            }
        }
    }

    @Test
    void theLogarithmOfAPowerOfTenIsItsExponent() {
        for (int n = -307; n <= 308; n++) {
            assertEquals(n, Logarithms.log10(Double.parseDouble("1e" + n)));
        }
    }

    @Test
    void aPowerOfIntegersIsExactWhereItIsRepresentable() {
        for (int base = -2_000; base <= 2_000; base++) {
            double power = base;
            for (int n = 1; base != 0 && n < 1024 && Double.isFinite(power); n++) {
                assertEquals(power, Powers.pow(base, n), base + "^" + n);
                if (Math.fma(power, base, -(power * base)) != 0) {
                    break;
                }
                power *= base;
            }
        }
        for (int n = -1074; n <= 1023; n++) {
            assertEquals(Math.scalb(1.0, n), Powers.pow(2, n));
            assertEquals(Math.scalb(1.0, n), Powers.pow(0.5, -n));
        }
    }

    @Test
    void theFirstPowerIsTheNumberItself() {
        Inputs inputs = Inputs.positive().signed();
        for (int i = Inputs.count(50_000); i > 0; i--) {
            double x = inputs.next(random);
            assertEquals(x, Powers.pow(x, 1));
        }
        for (double x : Inputs.edges()) {
            assertEquals(x, Powers.pow(x, 1));
        }
    }

    @Test
    void rootsOfPerfectCubesAndPythagoreanSumsAreExact() {
        for (int i = 1; i < 50_000; i++) {
            double n = Math.scalb((double) i, random.nextInt(-358, 320));
            assertEquals(-n, Powers.cbrt(-n * n * n));
            double m = Math.scalb((double) i, random.nextInt(-1074, 1000));
            assertEquals(13 * m, Powers.hypot(5 * m, -12 * m));
        }
    }

    @Test
    void aResultWithinHalfAnUlpOfItsLimitIsTheLimit() {
        // 1 - tanh x and 1 + expm1(-2 x) fall to 2^-54 at these points.
        double tanhLimit = Math.nextUp(55 * StrictMath.log(2) / 2);
        double expm1Limit = Math.nextDown(-54 * StrictMath.log(2));
        Inputs beyond = Inputs.binades(-55, 10);
        for (int i = Inputs.count(20_000); i > 0; i--) {
            double distance = beyond.next(random);
            assertEquals(1, Exponentials.tanh(tanhLimit + distance));
            assertEquals(-1, Exponentials.tanh(-tanhLimit - distance));
            assertEquals(-1, Exponentials.expm1(expm1Limit - distance));
            assertTrue(Exponentials.expm1(expm1Limit + distance) >= -1);
            assertTrue(Exponentials.cosh(distance) >= 1);
        }
    }

    private static boolean isSpecial(double x) {
        return x == 0 || !Double.isFinite(x);
    }

    /** Where no result is specified, two implementations may differ by the sum of their errors. */
    private static void assertAgrees(double expected, double actual, boolean specified, Supplier<String> call) {
        boolean underflowsEitherWay = Math.abs(expected) + Math.abs(actual) == Double.MIN_VALUE;
        if (specified || (isSpecial(expected) && !underflowsEitherWay)) {
            assertEquals(expected, actual, call);
        } else {
            assertEquals(expected, actual, 3 * Math.ulp(expected), call);
            assertEquals(Math.copySign(1, expected), Math.copySign(1, actual), call);
        }
    }
}
