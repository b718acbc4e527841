package dev.gatun.random;

import static dev.gatun.conformance.Primitive.BOOLEAN;
import static dev.gatun.conformance.Primitive.CHAR;
import static dev.gatun.conformance.Primitive.INT;
import static dev.gatun.conformance.Primitive.LONG;

import dev.gatun.conformance.Primitive;
import dev.gatun.random.Scope.Buffer;
import dev.gatun.random.Scope.Callee;
import dev.gatun.random.Scope.Variable;
import java.util.ArrayList;
import java.util.List;

/** Writes, from a seed, a class whose {@code static Launch launch(Inputs in)} sets up a random kernel. */
final class KernelSource {
    /** Statements in a kernel. Most kernels are small, so that the first failure is likely to be easy to read. */
    private static final List<Integer> SIZES = List.of(1, 2, 3, 4, 6, 8, 12, 16, 24, 40);

    private static final List<String> LAYOUTS =
            List.of("# * n + i", "# * n + i", "2 * i + #", "2 * n - 1 - i - # * n", "2 * p[i] + #", "# * n + p[i]");

    private final Dice dice;
    private final boolean mayFault;
    private final int size;
    private final Scope scope = new Scope();
    private final StringBuilder setUp = new StringBuilder();
    private final StringBuilder methods = new StringBuilder();

    private KernelSource(long seed) {
        dice = new Dice(seed);
        mayFault = dice.oneIn(8);
        size = dice.pick(SIZES);
        scope.hasObjects = seed % 2 != 0;
    }

    static String className(long seed) {
        return "Kernel" + Long.toUnsignedString(seed);
    }

    static String of(long seed) {
        return new KernelSource(seed).write(className(seed));
    }

    private String write(String className) {
        scope.variables.add(new Variable("n", INT, false, true));
        scope.variables.add(new Variable("i", INT, false, false));
        String launch = range();
        setUp.append("int[] p = in.any.permutation(n);\nlong[] result = in.any.longs(n);\n");
        if (scope.hasObjects) setUp.append(References.SET_UP);
        for (int k = dice.below(size < 6 ? 2 : 5); k >= 0; k--) buffer("");
        for (int k = dice.below(size < 6 ? 1 : 3); k >= 0; k--) buffer(dice.pick(LAYOUTS));
        for (int k = dice.below(4); k >= 0; k--) captured();
        for (int k = size < 4 ? 0 : dice.below(4); k > 0; k--) method();
        String body = new Statements(dice, size, mayFault, _ -> "result[i] = hash;\nreturn;").body(scope);
        setUp.append("return ").append(launch).append(body.indent(4)).append("});\n");
        return """
                import static dev.gatun.random.Things.*;

                import dev.gatun.*;
                import dev.gatun.conformance.*;
                import dev.gatun.random.Inputs;
                import dev.gatun.random.Things;
                import java.lang.foreign.*;
                import java.util.*;

                public final class %s {
                    public static Launch launch(Inputs in) {
                %s    }
                %s}
                """.formatted(
                className, setUp.toString().indent(8), methods.toString().indent(4));
    }

    /** Declares n, and returns the start of the launch, up to where i has its value. */
    private String range() {
        int form = dice.below(8);
        if (form < 5) {
            setUp.append("int n = in.extent(\"n\", 1);\n");
            if (form > 0) return "Launch.of(n, i -> {\n";
            scope.variables.add(new Variable("index", LONG, false, false));
            return "Launch.ofLong(n, index -> {\n    int i = (int) index;\n";
        }
        int dimensions = form < 7 ? 2 : 3;
        for (int k = 0; k < dimensions; k++) {
            setUp.append("int %s = in.extent(\"%1$s\", %d);\n".formatted("whd".charAt(k), dimensions));
            scope.variables.add(new Variable("whd".substring(k, k + 1), INT, false, true));
            scope.variables.add(new Variable("xyz".substring(k, k + 1), INT, false, false));
        }
        setUp.append(dimensions == 2 ? "int n = w * h;\n" : "int n = w * h * d;\n");
        return dimensions == 2
                ? "Launch.of(w, h, (x, y) -> {\n    int i = y * w + x;\n"
                : "Launch.of(w, h, d, (x, y, z) -> {\n    int i = (z * h + y) * w + x;\n";
    }

    private void buffer(String layout) {
        Primitive element = dice.type();
        boolean onDevice = element != BOOLEAN && element != CHAR && dice.oneIn(3);
        Scope.Storage storage = onDevice ? Scope.Storage.DEVICE : Scope.Storage.JAVA;
        if (scope.hasObjects && dice.oneIn(2)) {
            // Segments are compared as bytes, which would show the payloads of NaNs.
            boolean fits = element != BOOLEAN && (layout.isEmpty() || !element.floating());
            storage = fits && dice.oneIn(2) ? Scope.Storage.SEGMENT : Scope.Storage.ROWS;
        }
        Buffer buffer = new Buffer(dice.name(layout.isEmpty() ? "in" : "out"), element, storage, layout);
        String length = buffer.output() ? "2 * n + " + dice.below(3) : "3 * n + " + (16 + dice.below(4));
        String array = "in.any.%ss(%s)".formatted(element, length);
        String value = switch (storage) {
            case JAVA -> array;
            case DEVICE -> "in.own(in.device.%ss(%s))".formatted(element, array);
            case ROWS -> "{%s, %1$s, null};\n%s[2] = %2$s[0]".formatted(array, buffer.name());
            case SEGMENT -> dice.pick("%s", "Inputs.offHeap(%s)").formatted("MemorySegment.ofArray(" + array + ")");
        };
        setUp.append("%s %s = %s;\n".formatted(buffer.type(), buffer.name(), value));
        scope.buffers.add(buffer);
    }

    private void captured() {
        String name = dice.name("u");
        Primitive type = dice.type();
        String value = type == INT && dice.oneIn(2)
                ? "in.between(\"%s\", -3, 12)".formatted(name)
                : "(%s) in.value(\"%s\", Primitive.%s)".formatted(type, name, type.name());
        if (scope.hasObjects && dice.oneIn(2)) {
            setUp.append("var %s = Constant.of(%s);\n".formatted(name, value));
            scope.variables.add(new Variable("((%s) %s.get())".formatted(type, name), type, false, true));
            return;
        }
        setUp.append("%s %s = %s;\n".formatted(type, name, value));
        scope.variables.add(new Variable(name, type, false, true));
    }

    /** Methods all take the same buffers, so that a later one can call an earlier. */
    private void method() {
        Scope own = new Scope();
        own.variables.addAll(scope.variables.subList(0, 2));
        own.buffers.addAll(
                List.of(scope.buffers(false).getFirst(), scope.buffers(true).getFirst()));
        if (scope.callees.size() == 1) own.callees.addAll(scope.callees);
        List<String> declarations = new ArrayList<>(List.of("int i", "int n", "int[] p"));
        own.buffers.forEach(buffer -> declarations.add(buffer.type() + " " + buffer.name()));
        List<Primitive> parameters = new ArrayList<>();
        for (int k = dice.below(3); k >= 0; k--) {
            Variable parameter = new Variable(dice.name("a"), dice.type(), true, false);
            own.variables.add(parameter);
            parameters.add(parameter.type());
            declarations.add(parameter.type() + " " + parameter.name());
        }
        Callee callee = new Callee(dice.name("method"), dice.type(), List.copyOf(own.buffers), parameters);
        int budget = 1 + dice.below(Math.min(size, 6));
        String body =
                new Statements(dice, budget, mayFault && dice.oneIn(2), at -> exit(callee.result(), at)).body(own);
        methods.append("\nstatic %s %s(%s) {\n%s}\n"
                .formatted(callee.result(), callee.name(), String.join(", ", declarations), body.indent(4)));
        scope.callees.add(callee);
    }

    private String exit(Primitive result, Scope at) {
        String value = new Expressions(dice, at, false).of(result, 1);
        if (result == BOOLEAN) return "return " + value + " ^ hash % 3 == 0;";
        return "return (%s) (%s + hash %% %s);".formatted(result, value, result.floating() ? "1021" : "1000000007");
    }
}
