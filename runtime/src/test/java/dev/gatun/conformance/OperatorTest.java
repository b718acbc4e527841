package dev.gatun.conformance;

import static dev.gatun.conformance.Primitive.BOOLEAN;
import static dev.gatun.conformance.Primitive.BYTE;
import static dev.gatun.conformance.Primitive.CHAR;
import static dev.gatun.conformance.Primitive.DOUBLE;
import static dev.gatun.conformance.Primitive.FLOAT;
import static dev.gatun.conformance.Primitive.INT;
import static dev.gatun.conformance.Primitive.LONG;
import static dev.gatun.conformance.Primitive.SHORT;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class OperatorTest extends DeviceSuite {
    private static final List<Primitive> NARROW = List.of(BYTE, SHORT, CHAR);
    private static final List<Primitive> WIDE = List.of(INT, LONG, FLOAT, DOUBLE);
    private static final List<Primitive> NUMERIC = List.of(BYTE, SHORT, CHAR, INT, LONG, FLOAT, DOUBLE);
    private static final List<String> COMPARISONS = List.of("==", "!=", "<", "<=", ">", ">=");

    private final List<Expression> cases = new ArrayList<>();

    @TestFactory
    Stream<DynamicTest> arithmeticWrapsAndRoundsAsJavaDoes() {
        for (Primitive t : WIDE) {
            for (String op : List.of("+", "-", "*", "/")) add("a " + op + " b", t, t, t);
            cases.add(Expression.of("a % b", t, t, t).withConstants(t.floating() ? 12 : 40));
            add("-a", t, t);
            add("a++ + ++a - a--", t, t);
            add("a * b + c", t, t, t, t);
            add("c - a * b", t, t, t, t);
            add("a + b + c", t, t, t, t);
        }
        return tests();
    }

    @TestFactory
    Stream<DynamicTest> identitiesHoldOnlyWhereJavaHasThem() {
        for (Primitive t : WIDE) {
            for (String text : List.of("a - a", "a / a", "a % a", "0 - a", "-(-a)", "a + 1 - 1", "a * 2 / 2")) {
                cases.add(Expression.of(text, t, t).withConstants(4));
            }
            for (String text : List.of("a == a", "a != a", "a <= a", "a + 1 > a", "-a < 0")) add(text, BOOLEAN, t);
            if (!t.floating()) for (String text : List.of("-a >> -1", "-a / 3", "(~a + 1) / 7")) add(text, t, t);
            add("a - b < 0", BOOLEAN, t, t);
            add("-(a - b)", t, t, t);
        }
        return tests();
    }

    @TestFactory
    Stream<DynamicTest> bitOperationsAndShiftsMaskTheirCounts() {
        for (Primitive t : List.of(INT, LONG)) {
            add("~a", t, t);
            for (String op : List.of("&", "|", "^", "& ~")) add("a " + op + " b", t, t, t);
            for (String op : List.of("<<", ">>", ">>>")) {
                add("a " + op + " b", t, t, INT);
                add("a " + op + " b", t, t, LONG);
                add("a << b " + op + " b", t, t, INT);
            }
        }
        return tests();
    }

    @TestFactory
    Stream<DynamicTest> comparisonsAreFalseOfNaN() {
        for (Primitive t : WIDE) {
            for (String op : COMPARISONS) {
                add("a " + op + " b", BOOLEAN, t, t);
                add("!(a " + op + " b) ? a : b", t, t, t);
            }
        }
        for (Primitive t : NARROW) for (String op : COMPARISONS) add("a " + op + " b", BOOLEAN, t, t);
        return tests();
    }

    @TestFactory
    Stream<DynamicTest> booleansCombineAndSelect() {
        for (String op : List.of("&", "|", "^", "&&", "||", "==", "!=")) {
            add("a " + op + " b", BOOLEAN, BOOLEAN, BOOLEAN);
        }
        add("!a", BOOLEAN, BOOLEAN);
        for (Primitive t : Primitive.values()) add("a ? b : c", t, BOOLEAN, t, t);
        for (Primitive t : WIDE) for (Primitive u : WIDE) add("a > 1 ? b : -b", u, t, u);
        return tests();
    }

    @TestFactory
    Stream<DynamicTest> castsSaturateRoundAndExtend() {
        for (Primitive from : NUMERIC) {
            for (Primitive to : NUMERIC) {
                if (from == to) continue;
                add("(" + to + ") a", to, from);
                add("(" + from + ") (" + to + ") a", from, from);
            }
        }
        return tests();
    }

    @TestFactory
    Stream<DynamicTest> narrowTypesComputeAsIntsAndAssignmentNarrows() {
        for (Primitive t : NARROW) {
            for (String op : List.of("+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>")) {
                cases.add(Expression.of("(a " + op + "= b) + (a " + op + " 3)", INT, t, t)
                        .withConstants(8));
            }
            add("++a", t, t);
            add("--a", t, t);
            add("-a ^ ~a << 1", INT, t);
            add("a += b", t, t, FLOAT);
        }
        return tests();
    }

    @TestFactory
    Stream<DynamicTest> mixedOperandsArePromoted() {
        for (Primitive t : WIDE) {
            for (Primitive u : WIDE) {
                if (t == u) continue;
                cases.add(Expression.of("a *= b", t, t, u).withConstants(8));
                cases.add(Expression.of("a < b", BOOLEAN, t, u).withConstants(8));
            }
        }
        add("a == b", BOOLEAN, SHORT, CHAR);
        add("(long) a * b", LONG, INT, INT);
        add("(a & 0xffffffffL) * (b & 0xffffffffL) >>> 32", LONG, INT, INT);
        return tests();
    }

    @TestFactory
    Stream<DynamicTest> divisionByManyDivisorsIsExactNextToTheirMultiples() {
        for (String text : List.of("a / b", "a % b", "(a >>> 1) / b", "(a & 0xffff) % b", "Math.floorMod(a, b)")) {
            cases.add(division(text, INT, Integer.MAX_VALUE));
            cases.add(division(text, LONG, Long.MAX_VALUE));
        }
        return tests();
    }

    /** A multiplier that is one bit short first errs at the largest multiples of its divisor. */
    private static Expression division(String text, Primitive type, long max) {
        long[] small = {1, 2, 3, 5, 6, 7, 9, 10, 11, 13, 14, 19, 25, 60, 125, 255, 256, 641, 1000, 65535, 65537};
        long[] large = {6700417, 1000000007, 1L << 30, max >>> 31, max / 7, max / 3, max / 2 + 1, max / 2 + 2, max};
        long[] divisors = LongStream.concat(LongStream.of(small), LongStream.of(large))
                .flatMap(d -> LongStream.of(d, -d, -max - 1))
                .distinct()
                .toArray();
        LongStream dividends = LongStream.of(divisors)
                .filter(d -> d > 0)
                .flatMap(d -> LongStream.of(d, max / d * d, -(max / d * d)))
                .flatMap(multiple -> LongStream.of(multiple - 1, multiple, multiple + 1));
        List<List<?>> values = List.of(box(type, dividends), box(type, LongStream.of(divisors)));
        return new Expression(text, type, List.of(type, type), values, divisors.length);
    }

    private static List<?> box(Primitive type, LongStream values) {
        return values.mapToObj(v -> type == INT ? (Object) (int) v : (Object) v)
                .distinct()
                .toList();
    }

    private void add(String text, Primitive result, Primitive... operands) {
        cases.add(Expression.of(text, result, operands));
    }

    private Stream<DynamicTest> tests() {
        List<Expression> added = List.copyOf(cases);
        cases.clear();
        return OperandForms.tests(device, added);
    }
}
