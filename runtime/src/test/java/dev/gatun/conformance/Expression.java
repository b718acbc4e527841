package dev.gatun.conformance;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Java source for a value of the operands {@code a}, {@code b} and {@code c}.
 *
 * @param constants how many of each operand's values to try as constants
 */
record Expression(String text, Primitive result, List<Primitive> types, List<List<?>> values, int constants) {
    /** Keeps the cross product of three operands to a few thousand. */
    private static final int VALUES_OF_THREE_OPERANDS = 16;

    /** The expression over its operands' edge values. */
    static Expression of(String text, Primitive result, Primitive... types) {
        int most = types.length < 3 ? Integer.MAX_VALUE : VALUES_OF_THREE_OPERANDS;
        List<List<?>> values = Arrays.stream(types)
                .<List<?>>map(type -> ends(type.edges(), most))
                .toList();
        return new Expression(text, result, List.of(types), values, types.length < 3 ? Integer.MAX_VALUE : 6);
    }

    Expression withConstants(int count) {
        return new Expression(text, result, types, values, Math.min(constants, count));
    }

    static String name(int operand) {
        return "abc".substring(operand, operand + 1);
    }

    String parameters() {
        return IntStream.range(0, types.size())
                .mapToObj(k -> types.get(k) + " " + name(k))
                .collect(Collectors.joining(", "));
    }

    @Override
    public String toString() {
        return "(" + parameters() + ") -> " + text;
    }

    /** Edge lists begin with zeros and ones, and end with the extremes. */
    private static List<?> ends(List<?> edges, int most) {
        return IntStream.range(0, edges.size())
                .filter(k -> k < most / 2 || k >= edges.size() - most / 2)
                .mapToObj(edges::get)
                .toList();
    }
}
