package dev.gatun.conformance;

import dev.gatun.IndexKernel;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pairs of operations that a target may do as one instruction, with their operands in every arrangement. */
class FusionTest extends DeviceSuite {
    private static final List<String> BITWISE = List.of("&", "|", "^");

    @ParameterizedTest
    @ValueSource(strings = {"int", "long"})
    void twoBitwiseOperations(String type) throws ClassNotFoundException {
        List<String> shapes = List.of(
                "(x P y) Q z",
                "z Q (x P y)",
                "(x P y) Q x",
                "(x P 0x5a3c96) Q z",
                "(x P y) Q -0x7e81",
                "~(x P y) Q z",
                "(x P u) Q z");
        List<String> expressions = new ArrayList<>();
        for (String shape : shapes) {
            for (String inner : BITWISE) {
                for (String outer : BITWISE)
                    expressions.add(shape.replace("P", inner).replace("Q", outer));
            }
        }
        agree(type, type.equals("int") ? any.ints(3 * N) : any.longs(3 * N), expressions);
    }

    @ParameterizedTest
    @ValueSource(strings = {"int", "long", "float", "double"})
    void aComparisonUnderAnother(String type) throws ClassNotFoundException {
        List<String> expressions = new ArrayList<>();
        for (String relation : List.of("<", "<=", "==", "!=", ">", ">=")) {
            for (String other : List.of("(int) z < 3", "(double) z < 3")) {
                expressions.add("%s & x %s y ? x : z".formatted(other, relation));
                expressions.add("%s & !(x %s y) ? x : z".formatted(other, relation));
            }
        }
        Object values = switch (type) {
            case "int" -> any.ints(3 * N);
            case "long" -> any.longs(3 * N);
            case "float" -> any.floats(3 * N);
            default -> any.doubles(3 * N);
        };
        System.arraycopy(values, 0, values, N, N / 2);
        agree(type, values, expressions);
    }

    @Test
    void aConstantInAnIndexWhoseOtherPartIsNegativeOrWraps() {
        int[] in = any.ints(4 * N);
        int[] out = new int[N];
        int[] given = {-1000, 0x3fffffff, Integer.MIN_VALUE};
        same(i -> out[i] = in[given[0] + 1003]
                + 3 * in[(given[1] + 0x40000002) * 4]
                + 5 * in[((given[0] + 1001) << 2) + (i & ~15) + 7]
                + 7 * in[given[2] + i + 9 + given[2]]);
    }

    @Test
    void aLoadIsUsedOnlyAfterItsElementHasChanged() {
        float[] x = any.floats(N);
        float[] out = new float[N];
        same(i -> {
            float before = x[i];
            x[i] = i;
            out[i] = i * 0.5f - before;
        });
    }

    /** Each expression has an x and a y of its own, so that it shares no operation with another. */
    private void agree(String type, Object values, List<String> expressions) throws ClassNotFoundException {
        String body = IntStream.range(0, expressions.size())
                .mapToObj(k -> "x = in[i + %d]; y = in[i + %d]; out[%d + i] = %s;"
                        .formatted(k, k + N, k * N, expressions.get(k)))
                .collect(Collectors.joining("\n"));
        String source = """
                public final class Fused {
                    public static dev.gatun.IndexKernel kernel(%1$s[] in, %1$s[] out) {
                        return i -> { %1$s x, y, z = in[i + 2 * %2$d], u = in[7]; %3$s };
                    }
                }
                """.formatted(type, N, body);
        Object out = Array.newInstance(values.getClass().componentType(), expressions.size() * N);
        same((IndexKernel)
                SourceLoader.call(new SourceLoader(Map.of("Fused", source)).method("Fused", "kernel"), values, out));
    }
}
