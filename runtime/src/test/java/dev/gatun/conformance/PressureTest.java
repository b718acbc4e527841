package dev.gatun.conformance;

import static java.util.stream.Collectors.joining;

import dev.gatun.IndexKernel;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Keeps far more values alive through loops than a CPU has registers. The kernels are written out by a loop. */
class PressureTest extends DeviceSuite {
    private static final int VALUES = 48;
    private static final List<String> MIXED = List.of("int", "double", "long", "float", "short", "byte");

    /** Values v0, v1... start from {@code start}, pass through {@code body}, and are all stored. */
    private void survives(List<String> types, String start, IntFunction<String> step, String body)
            throws ClassNotFoundException {
        IntFunction<String> type = k -> types.get(k % types.size());
        String source = """
                public final class Pressure {
                    public static dev.gatun.IndexKernel kernel(int[] in, double[] out, int u) {
                        return i -> { %s %s %s };
                    }
                }
                """.formatted(
                        each(k -> "%s v%d = (%1$s) (%s * %d);".formatted(type.apply(k), k, start, k + 1)),
                        body.replace("STEPS", each(step)),
                        each(k -> "out[%d + i] = v%d;".formatted(k * N, k)));
        var factory = new SourceLoader(Map.of("Pressure", source)).method("Pressure", "kernel");
        same((IndexKernel) SourceLoader.call(factory, any.permutation(N), any.doubles(VALUES * N), 5));
    }

    private static String each(IntFunction<String> line) {
        return IntStream.range(0, VALUES).mapToObj(line).collect(joining("\n"));
    }

    private static String stir(int k) {
        return "v%d += v%d / 3 - v%d;".formatted(k, (k + 7) % VALUES, (k + 20) % VALUES);
    }

    @Test
    void varyingValuesCrossAUniformLoop() throws ClassNotFoundException {
        survives(MIXED, "in[i]", PressureTest::stir, "for (int j = 0; j < u; j++) { STEPS }");
    }

    @Test
    void varyingValuesCrossNestedDivergentLoops() throws ClassNotFoundException {
        String loops = "for (int j = 0; j < i % 4; j++) { for (int m = j; m < in[i] % 5; m++) { STEPS } v0++; }";
        survives(MIXED, "in[i]", PressureTest::stir, loops);
    }

    @Test
    void uniformValuesCrossAUniformLoop() throws ClassNotFoundException {
        survives(MIXED, "in[u]", PressureTest::stir, "for (int j = 0; j < u; j++) { STEPS }");
        survives(List.of("int", "long"), "in[u]", PressureTest::stir, "for (int j = 0; j < u; j++) { STEPS }");
    }

    @Test
    void valuesChangeUnderMasksOfTheirOwn() throws ClassNotFoundException {
        IntFunction<String> step = k -> "if (v%d > v%d) { %s if (j == %d) continue; }"
                .formatted((k + 1) % VALUES, (k + 2) % VALUES, stir(k), k % 9);
        survives(MIXED, "(in[i] - 150)", step, "for (int j = 0; j < u; j++) { STEPS }");
    }

    @Test
    void conditionsOutliveAllOfTheOthers() throws ClassNotFoundException {
        String conditions = each(k -> "boolean c%d = v%1$d < v%d;".formatted(k, (k + 5) % VALUES));
        IntFunction<String> step = k -> "if (c%d & !c%d) v%d += j;".formatted(k, (k + 13) % VALUES, (k + 1) % VALUES);
        survives(MIXED, "(in[i] - 150)", step, conditions + "for (int j = 0; j < u; j++) { STEPS }");
    }

    @Test
    void itemsWaitAtManyExitsOfOneLoop() throws ClassNotFoundException {
        IntFunction<String> step = k -> "if ((in[i] + j * j) %% 101 == %d) { %s break; }".formatted(k, stir(k));
        survives(MIXED, "in[i]", step, "for (int j = 0; j < u; j++) { STEPS v1++; }");
    }

    @Test
    void valuesRotateThroughOneCycleOfMoves() throws ClassNotFoundException {
        IntFunction<String> step = k -> k < VALUES - 1 ? "v%d = v%d;".formatted(k, k + 1) : "v" + k + " = t;";
        for (String type : List.of("int", "double")) {
            survives(List.of(type), "in[i]", step, "for (int j = 0; j < u; j++) { var t = v0; STEPS }");
            survives(List.of(type), "in[u]", step, "for (int j = 0; j < u; j++) { var t = v0; STEPS }");
            survives(List.of(type), "in[i]", step, "for (int j = 0; j < i % 7; j++) { var t = v0; STEPS }");
        }
    }

    @Test
    void valuesOutliveGathersAndDivisions() throws ClassNotFoundException {
        IntFunction<String> step = k -> "v%d += in[(int) v%d & 255] + (long) v%d %% (in[i] + 1L);"
                .formatted(k, (k + 5) % VALUES, (k + 11) % VALUES);
        survives(MIXED, "in[i]", step, "for (int j = 0; j < i % 3; j++) { STEPS }");
    }
}
