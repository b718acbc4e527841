package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.FloatBinaryOp;
import dev.gatun.FloatMath;
import dev.gatun.FloatOp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** {@link FloatMath} keeps its bounds and Math's special cases, and a kernel gives the host's bits. */
class FloatMathTest extends HostModelSuite {
    private record Case(String name, double ulps, FloatBinaryOp op, DoubleBinaryOperator exact) {}

    private static final List<Case> CASES = List.of(
            unary("exp", 1, FloatMath::exp, Math::exp),
            unary("exp2", 1, FloatMath::exp2, x -> Math.pow(2, x)),
            unary("expm1", 1.5, FloatMath::expm1, Math::expm1),
            unary("log", 1, FloatMath::log, Math::log),
            unary("log2", 1.1, FloatMath::log2, x -> Math.log(x) / Math.log(2)),
            unary("log10", 1.1, FloatMath::log10, Math::log10),
            unary("log1p", 1.1, FloatMath::log1p, Math::log1p),
            unary("sin", 1.6, FloatMath::sin, Math::sin),
            unary("cos", 1.6, FloatMath::cos, Math::cos),
            unary("tan", 3, FloatMath::tan, Math::tan),
            unary("asin", 2, FloatMath::asin, Math::asin),
            unary("acos", 1.5, FloatMath::acos, Math::acos),
            unary("atan", 1.6, FloatMath::atan, Math::atan),
            unary("tanh", 1.5, FloatMath::tanh, Math::tanh),
            unary("erf", 1.1, FloatMath::erf, FloatMathTest::erf),
            unary("sqrt", 0.5, FloatMath::sqrt, Math::sqrt),
            unary("rsqrt", 1.5, FloatMath::rsqrt, x -> 1 / Math.sqrt(x)),
            unary("floor", 0, FloatMath::floor, Math::floor),
            unary("ceil", 0, FloatMath::ceil, Math::ceil),
            unary("rint", 0, FloatMath::rint, Math::rint),
            new Case("pow", 0.51, FloatMath::pow, Math::pow),
            new Case("hypot", 0.51, FloatMath::hypot, Math::hypot),
            new Case("atan2", 2, FloatMath::atan2, Math::atan2));

    private static Case unary(String name, double ulps, FloatOp op, DoubleUnaryOperator exact) {
        return new Case(name, ulps, (a, _) -> op.apply(a), (a, _) -> exact.applyAsDouble(a));
    }

    /** A series whose terms all have one sign. */
    private static double erf(double value) {
        double x = Math.clamp(value, -5, 5), term = x, sum = x;
        for (int n = 1; n < 100; n++) {
            term *= 2 * x * x / (2 * n + 1);
            sum += term;
        }
        return sum * Math.exp(-x * x) * 2 / Math.sqrt(Math.PI);
    }

    @TestFactory
    Stream<DynamicTest> eachFunctionKeepsItsBoundAndGivesTheHostsBits() {
        // The bounds belong to the code, so one device samples them densely.
        int samples = deviceName.equals("jvm") ? (FULL ? 20_000_000 : 200_000) : 2000;
        float[] a = operands(true, samples), b = operands(false, samples);
        return CASES.stream()
                .map(c -> DynamicTest.dynamicTest(c.name, () -> {
                    float[] out = new float[a.length];
                    FloatBinaryOp op = c.op;
                    device.forEach(a.length, i -> out[i] = op.apply(a[i], b[i]));
                    for (int i = 0; i < a.length; i++) compare(c, a[i], b[i], out[i]);
                }));
    }

    private static void compare(Case c, float a, float b, float actual) {
        double exact = c.exact.applyAsDouble(a, b);
        Supplier<String> call = () -> c.name + " of " + a + ", " + b + " gave " + actual + " for " + exact;
        assertEquals(c.op.apply(a, b), actual, call);
        if (!Float.isFinite((float) exact) || exact == 0 || ((float) exact == 0 && actual == 0)) {
            assertEquals((float) exact, actual, call);
        } else {
            double ulp = Math.scalb(1.0, Math.max(Math.getExponent(exact), Float.MIN_EXPONENT) - 23);
            assertTrue(Math.abs(actual - exact) <= c.ulps * ulp, call);
        }
    }

    /** All pairs of edge values, then ordinary values and any bits. */
    private static float[] operands(boolean first, int samples) {
        List<Object> edges = new ArrayList<>(Primitive.FLOAT.edges());
        edges.addAll(List.of(
                3f, -3f, -2f, 0x1p24f - 1, 88.72283f, 88.72284f, -103.97f, -103.98f, 128f, -149f, -150f, 0x1p15f));
        int n = edges.size();
        float[] values = new float[n * n + samples];
        Random random = new Random(first ? 1 : 2);
        for (int k = 0; k < values.length; k++) {
            if (k < n * n) values[k] = (Float) edges.get(first ? k / n : k % n);
            else if (random.nextInt(8) == 0) values[k] = Float.intBitsToFloat(random.nextInt());
            else values[k] = Math.scalb(random.nextFloat(-1, 1), random.nextInt(-2, 9));
        }
        return values;
    }

    @Test
    void exactResultsAreExact() {
        float[] out = new float[4 * 277];
        device.forEach(277, i -> {
            out[4 * i] = FloatMath.exp2(i - 149);
            out[4 * i + 1] = FloatMath.log2(out[4 * i]);
            out[4 * i + 2] = FloatMath.pow(i - 138, 3);
            out[4 * i + 3] = FloatMath.log10(FloatMath.pow(10, i % 11));
        });
        for (int i = 0; i < 277; i++) {
            float[] expected = {Math.scalb(1f, i - 149), i - 149, (i - 138) * (i - 138) * (i - 138), i % 11};
            assertArrayEquals(expected, Arrays.copyOfRange(out, 4 * i, 4 * i + 4));
        }
        assertEquals(List.of(1f, 1f), List.of(FloatMath.exp(0), FloatMath.cos(0)));
    }
}
