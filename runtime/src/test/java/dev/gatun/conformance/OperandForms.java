package dev.gatun.conformance;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.gatun.Device;
import dev.gatun.IndexKernel;
import dev.gatun.TestDevices;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Checks an expression over the cross product of its operands' values, with each operand in each form that the compiler
 * tells apart: varying by item, captured, loaded from one fixed element, and constant.
 *
 * <p>A <i>row</i> is a value for each operand. An <i>arm</i> is a form for each operand, and one case of a switch in the
 * generated kernel, so that few kernels need compiling. A launch runs one arm over rows that agree in all that does not
 * vary.
 */
final class OperandForms {
    private enum Form {
        VARYING,
        CAPTURED,
        FIXED
    }

    /** Unless the run is full, arms with more launches than this are sampled. */
    private static final int LAUNCHES_PER_ARM = DeviceSuite.FULL ? Integer.MAX_VALUE : 100;

    private static final int FAULTS_PER_ARM = 4;
    private static final int LEAST_ITEMS = 9;
    private static final Map<List<Expression>, SourceLoader> COMPILED = new HashMap<>();

    private final Expression expression;
    private final String className;
    private final int arity;
    private final Samples samples = new Samples(2);

    /** For each generated kernel its arms, in which an operand is a form or else a constant. */
    private final Map<String, List<List<Object>>> kernels = new LinkedHashMap<>();

    private OperandForms(Expression expression, String className) {
        this.expression = expression;
        this.className = className;
        arity = expression.types().size();
        kernels.put("variables", variableArms());
        kernels.put("constants", constantArms());
    }

    static Stream<DynamicTest> tests(Device device, List<Expression> expressions) {
        List<OperandForms> all = IntStream.range(0, expressions.size())
                .mapToObj(k -> new OperandForms(expressions.get(k), "Expression" + k))
                .toList();
        SourceLoader loader = COMPILED.computeIfAbsent(expressions, _ -> {
            Map<String, String> sources = new HashMap<>();
            all.forEach(forms -> sources.put(forms.className, forms.source()));
            return new SourceLoader(sources);
        });
        return Concurrently.run(TestDevices.sample(device.name(), all).stream()
                .map(forms -> DynamicTest.dynamicTest(forms.expression.toString(), () -> forms.check(device, loader))));
    }

    private List<List<Object>> variableArms() {
        Set<List<Object>> arms = new LinkedHashSet<>();
        for (Form form : Form.values()) {
            arms.add(Collections.nCopies(arity, form));
            for (int k = 0; k < arity; k++) {
                arms.add(allBut(Form.VARYING, k, form));
                arms.add(allBut(form, k, Form.VARYING));
            }
        }
        return List.copyOf(arms);
    }

    private List<List<Object>> constantArms() {
        Set<List<Object>> arms = new LinkedHashSet<>();
        for (int k = 0; k < arity; k++) {
            for (Object value :
                    samples.atMost(expression.constants(), expression.values().get(k))) {
                arms.add(allBut(Form.VARYING, k, value));
            }
        }
        arms.addAll(samples.atMost(Math.min(expression.constants(), 24), rows()));
        return List.copyOf(arms);
    }

    private List<Object> allBut(Form form, int operand, Object exception) {
        List<Object> arm = new ArrayList<>(Collections.nCopies(arity, form));
        arm.set(operand, exception);
        return arm;
    }

    private List<List<Object>> rows() {
        Stream<List<Object>> rows = Stream.of(List.of());
        for (List<?> values : expression.values()) {
            rows = rows.flatMap(row -> values.stream()
                    .map(value -> Stream.concat(row.stream(), Stream.of(value)).toList()));
        }
        return rows.toList();
    }

    private String source() {
        StringBuilder text = new StringBuilder("public final class " + className + " {\n");
        text.append("public static %s f(%s) { return %s; }\n"
                .formatted(expression.result(), expression.parameters(), expression.text()));
        kernels.forEach((name, arms) -> {
            String arrays = each(", ", k -> expression.types().get(k) + "[] " + Expression.name(k) + "s");
            String captured = each(" ", k -> "var " + Expression.name(k) + " = " + Expression.name(k) + "s[0];");
            text.append("public static dev.gatun.IndexKernel %s(int arm, %s[] out, %s) {\n%s\n"
                    .formatted(name, expression.result(), arrays, captured));
            text.append("return i -> { switch (arm) {\n");
            for (int k = 0; k < arms.size(); k++) text.append("case " + k + " -> " + statement(arms.get(k)) + ";\n");
            text.append("} }; }\n");
        });
        return text.append("}\n").toString();
    }

    private String statement(List<Object> arm) {
        return "out[i] = f(" + each(", ", k -> operand(Expression.name(k), arm.get(k))) + ")";
    }

    private static String operand(String name, Object form) {
        return switch (form) {
            case Form.VARYING -> name + "s[i]";
            case Form.CAPTURED -> name;
            case Form.FIXED -> name + "s[1]";
            default -> Primitive.literal(form);
        };
    }

    private String each(String separator, IntFunction<String> operand) {
        return IntStream.range(0, arity).mapToObj(operand).collect(joining(separator));
    }

    private void check(Device device, SourceLoader loader) throws ReflectiveOperationException {
        List<List<Object>> rows = rows();
        Set<List<Object>> throwing = throwingRows(loader.method(className, "f"), rows);
        assertNotEquals(rows.size(), throwing.size(), "every row throws");
        for (var kernel : kernels.entrySet()) {
            Method factory = loader.method(className, kernel.getKey());
            for (int k = 0; k < kernel.getValue().size(); k++) {
                List<Object> arm = kernel.getValue().get(k);
                try {
                    int faults = 0;
                    for (List<List<Object>> launch : samples.atMost(LAUNCHES_PER_ARM, launches(arm, rows))) {
                        List<List<Object>> sound = new ArrayList<>(launch);
                        boolean faulting = sound.removeAll(throwing);
                        if (!sound.isEmpty()) run(device, factory, k, sound);
                        if (faulting && faults++ < FAULTS_PER_ARM) run(device, factory, k, samples.atMost(64, launch));
                    }
                } catch (AssertionError e) {
                    throw new AssertionError(expression + " as " + statement(arm) + ": " + e.getMessage(), e);
                }
            }
        }
    }

    private static Set<List<Object>> throwingRows(Method f, List<List<Object>> rows) throws IllegalAccessException {
        Set<List<Object>> throwing = new HashSet<>();
        for (List<Object> row : rows) {
            try {
                f.invoke(null, row.toArray());
            } catch (InvocationTargetException _) {
                throwing.add(row);
            }
        }
        return throwing;
    }

    private List<List<List<Object>>> launches(List<Object> arm, List<List<Object>> rows) {
        Stream<List<Object>> fitting = rows.stream();
        for (int k = 0; k < arity; k++) {
            int operand = k;
            if (!(arm.get(k) instanceof Form))
                fitting = fitting.filter(row -> row.get(operand).equals(arm.get(operand)));
        }
        return List.copyOf(fitting.collect(groupingBy(row -> uniformPart(arm, row), LinkedHashMap::new, toList()))
                .values());
    }

    private List<Object> uniformPart(List<Object> arm, List<Object> row) {
        List<Object> part = new ArrayList<>();
        for (int k = 0; k < arity; k++) {
            if (arm.get(k) != Form.VARYING) part.add(row.get(k));
        }
        return part;
    }

    private void run(Device device, Method factory, int arm, List<List<Object>> rows) {
        int n = Math.max(rows.size(), LEAST_ITEMS);
        Object out = Array.newInstance(expression.result().type(), n);
        for (int i = 0; i < n; i++) Array.set(out, i, samples.value(expression.result()));
        List<Object> arguments = new ArrayList<>(List.of(arm, out));
        for (int k = 0; k < arity; k++) {
            Object column = Array.newInstance(expression.types().get(k).type(), n);
            for (int i = 0; i < n; i++)
                Array.set(column, i, rows.get(i % rows.size()).get(k));
            arguments.add(column);
        }
        Oracle.check(device, Launch.of(n, (IndexKernel) SourceLoader.call(factory, arguments.toArray())));
    }
}
