package dev.gatun.conformance;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Finds the JDK's static methods from primitives to a primitive by reflection, so that none is forgotten. */
class ExactMethodTest extends DeviceSuite {
    /** The methods of Character that need no Unicode table. */
    private static final Set<String> ARITHMETIC_ON_CHARS = Set.of(
            "charCount",
            "compare",
            "forDigit",
            "hashCode",
            "highSurrogate",
            "isBmpCodePoint",
            "isHighSurrogate",
            "isISOControl",
            "isLowSurrogate",
            "isSupplementaryCodePoint",
            "isSurrogate",
            "isSurrogatePair",
            "isValidCodePoint",
            "lowSurrogate",
            "reverseBytes",
            "toCodePoint");

    @TestFactory
    Stream<DynamicTest> mathIsExact() {
        return tests(name -> !InexactMathTest.NAMES.contains(name), Math.class);
    }

    @TestFactory
    Stream<DynamicTest> strictMathIsExact() {
        return tests(name -> !InexactMathTest.NAMES.contains(name), StrictMath.class);
    }

    @TestFactory
    Stream<DynamicTest> methodsOfIntegersAreExact() {
        return tests(_ -> true, Integer.class, Long.class, Short.class, Byte.class, Boolean.class);
    }

    @TestFactory
    Stream<DynamicTest> methodsOfFloatsAreExact() {
        return tests(_ -> true, Float.class, Double.class);
    }

    @TestFactory
    Stream<DynamicTest> arithmeticOnCharsIsExact() {
        return tests(ARITHMETIC_ON_CHARS::contains, Character.class);
    }

    @TestFactory
    Stream<DynamicTest> indexChecksPassAndThrowAsOnTheJvm() {
        return tests(name -> name.startsWith("check"), Objects.class);
    }

    @Test
    void arraysFillsRangesOfEveryType() {
        boolean[] z = any.booleans(4 * N);
        byte[] b = any.bytes(4 * N);
        short[] s = any.shorts(4 * N);
        char[] c = any.chars(4 * N);
        int[] n = any.ints(4 * N);
        long[] l = any.longs(4 * N);
        float[] f = any.floats(4 * N);
        double[] d = any.doubles(4 * N);
        same(i -> {
            int from = 4 * i, to = from + i % 5;
            Arrays.fill(z, from, to, i % 3 == 0);
            Arrays.fill(b, from, to, (byte) i);
            Arrays.fill(s, from, to, (short) -i);
            Arrays.fill(c, from, to, (char) -i);
            Arrays.fill(n, from, to, i);
            Arrays.fill(l, from, to, -1L << i);
            Arrays.fill(f, from, to, i / 3f);
            Arrays.fill(d, from, to, -0.0);
        });
        same(1, i -> {
            Arrays.fill(n, 7 + i);
            Arrays.fill(b, (byte) -7);
        });
        faults(1, i -> Arrays.fill(n, i + 5, 2, 0));
        faults(1, i -> Arrays.fill(n, i - 1, 2, 0));
        faults(1, i -> Arrays.fill(n, i, n.length + 1, 0));
    }

    private Stream<DynamicTest> tests(Predicate<String> wanted, Class<?>... classes) {
        List<Expression> calls = Arrays.stream(classes)
                .flatMap(type -> Arrays.stream(type.getMethods()))
                .filter(method -> wanted.test(method.getName()) && isOverPrimitives(method))
                .sorted(Comparator.comparing(Method::toString))
                .map(ExactMethodTest::call)
                .toList();
        return OperandForms.tests(device, calls);
    }

    private static boolean isOverPrimitives(Method method) {
        return Modifier.isStatic(method.getModifiers())
                && method.getParameterCount() > 0
                && method.getReturnType().isPrimitive()
                && Arrays.stream(method.getParameterTypes()).allMatch(Class::isPrimitive);
    }

    private static Expression call(Method method) {
        Primitive[] types =
                Arrays.stream(method.getParameterTypes()).map(Primitive::of).toArray(Primitive[]::new);
        String operands =
                IntStream.range(0, types.length).mapToObj(Expression::name).collect(joining(", "));
        String text = method.getDeclaringClass().getName() + "." + method.getName() + "(" + operands + ")";
        return Expression.of(text, Primitive.of(method.getReturnType()), types).withConstants(FULL ? 10 : 5);
    }
}
