package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.jit.math.Exponentials;
import dev.gatun.jit.math.InverseTrigonometry;
import dev.gatun.jit.math.Logarithms;
import dev.gatun.jit.math.Powers;
import dev.gatun.jit.math.Trigonometry;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Math.exp and its kin give the bits of Gatun's own Java versions, which lie within Math's stated error. */
class InexactMathTest extends DeviceSuite {
    private interface Op extends Serializable {
        double apply(double a, double b);
    }

    private record Case(String name, double ulps, Op op) {}

    private static final List<Case> CASES = List.of(
            new Case("exp", 1, (a, _) -> Math.exp(a)),
            new Case("expm1", 1, (a, _) -> Math.expm1(a)),
            new Case("log", 1, (a, _) -> Math.log(a)),
            // StrictMath's own error counts too, and puts even the JVM's Math.log10 two ulps from it.
            new Case("log10", 2, (a, _) -> Math.log10(a)),
            new Case("log1p", 1, (a, _) -> Math.log1p(a)),
            new Case("sin", 1, (a, _) -> Math.sin(a)),
            new Case("cos", 1, (a, _) -> Math.cos(a)),
            new Case("tan", 1.25, (a, _) -> Math.tan(a)),
            new Case("asin", 1, (a, _) -> Math.asin(a)),
            new Case("acos", 1, (a, _) -> Math.acos(a)),
            new Case("atan", 1, (a, _) -> Math.atan(a)),
            new Case("sinh", 2.5, (a, _) -> Math.sinh(a)),
            new Case("cosh", 2.5, (a, _) -> Math.cosh(a)),
            new Case("tanh", 2.5, (a, _) -> Math.tanh(a)),
            new Case("cbrt", 1, (a, _) -> Math.cbrt(a)),
            new Case("pow", 1, Math::pow),
            new Case("hypot", 1.5, Math::hypot),
            new Case("atan2", 2, Math::atan2));

    static final Set<String> NAMES = CASES.stream().map(Case::name).collect(Collectors.toSet());

    @TestFactory
    Stream<DynamicTest> eachFunctionGivesTheSameBitsEverywhereAndKeepsItsBound() {
        return Concurrently.run(CASES.stream().map(c -> DynamicTest.dynamicTest(c.name, () -> check(c))));
    }

    private void check(Case c) throws NoSuchMethodException {
        Op strict = find(c.name, StrictMath.class);
        Op own = find(
                c.name,
                Exponentials.class,
                Logarithms.class,
                Powers.class,
                Trigonometry.class,
                InverseTrigonometry.class);
        double[] a = operands(true), b = operands(false), out = new double[3 * a.length];
        double fixedA = 0.75, fixedB = -2.5;
        Op op = c.op;
        device.forEach(a.length, i -> {
            out[3 * i] = op.apply(a[i], b[i]);
            out[3 * i + 1] = op.apply(fixedA, fixedB);
            if (i % 3 == 0) out[3 * i + 2] = op.apply(a[i], 3.0);
        });
        for (int i = 0; i < a.length; i++) {
            compare(c, own, strict, a[i], b[i], out[3 * i]);
            compare(c, own, strict, fixedA, fixedB, out[3 * i + 1]);
            if (i % 3 == 0) compare(c, own, strict, a[i], 3.0, out[3 * i + 2]);
        }
    }

    private void compare(Case c, Op own, Op strict, double a, double b, double actual) {
        String call = c.name + " of " + a + ", " + b + " gave " + actual;
        if (!deviceName.equals("jvm")) assertEquals(own.apply(a, b), actual, call);
        double near = strict.apply(a, b);
        if (!Double.isFinite(near) || (near == 0 && actual == 0)) assertEquals(near, actual, call);
        else assertTrue(Math.abs(actual - near) <= Math.ceil(c.ulps) * Math.ulp(near), call + ", far from " + near);
    }

    /** All pairs of edge values, then ordinary values of every size. */
    private static double[] operands(boolean first) {
        List<?> edges = Primitive.DOUBLE.edges();
        int n = edges.size();
        DoubleStream pairs = Stream.iterate(0, k -> k + 1).limit((long) n * n).mapToDouble(k ->
                (Double) edges.get(first ? k / n : k % n));
        Random random = new Random(first ? 1 : 2);
        DoubleStream ordinary = random.ints(1500, 0, 100)
                .mapToDouble(
                        k -> Math.scalb(random.nextDouble(-1, 1), k < 90 ? k % 14 - 3 : random.nextInt(-999, 999)));
        return DoubleStream.concat(pairs, ordinary).toArray();
    }

    private static Op find(String name, Class<?>... homes) throws NoSuchMethodException {
        var method = Arrays.stream(homes)
                .flatMap(home -> Arrays.stream(home.getMethods()))
                .filter(candidate -> candidate.getName().equals(name))
                .findAny()
                .orElseThrow(() -> new NoSuchMethodException(name));
        return (a, b) -> (Double)
                (method.getParameterCount() == 1 ? SourceLoader.call(method, a) : SourceLoader.call(method, a, b));
    }
}
