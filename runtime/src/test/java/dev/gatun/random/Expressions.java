package dev.gatun.random;

import static dev.gatun.conformance.Primitive.BOOLEAN;
import static dev.gatun.conformance.Primitive.INT;

import dev.gatun.conformance.Primitive;
import dev.gatun.random.Scope.Buffer;
import dev.gatun.random.Scope.Callee;
import dev.gatun.random.Scope.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes expressions that have exactly the asked type, are safe as any operand, and never throw. */
final class Expressions {
    private static final Pattern HOLE = Pattern.compile("#(.)");
    private static final String NUMERIC = "BSCIIILLFFDD";

    private final Dice dice;
    private final Scope scope;
    private final boolean uniform;

    /** If {@code uniform}, the expressions do not depend on the item. */
    Expressions(Dice dice, Scope scope, boolean uniform) {
        this.dice = dice;
        this.scope = scope;
        this.uniform = uniform;
    }

    String of(Primitive type, int depth) {
        if (depth <= 0 || dice.oneIn(6)) return leaf(type);
        if (scope.hasObjects && !uniform && dice.oneIn(6)) return new References(dice, scope).number(type, depth - 1);
        if (dice.oneIn(8)) return load(type, depth - 1);
        if (!uniform && !scope.callees.isEmpty() && dice.oneIn(10)) return call(type, depth - 1);
        if (!uniform && dice.oneIn(25)) return assignment(type, depth - 1);
        return operation(type, depth);
    }

    String condition(int depth) {
        if (uniform || !dice.oneIn(4)) return operation(BOOLEAN, depth);
        return "(" + dice.pick("i < n / 2", "i % 3 == 1", "i >= 5", "(i & 8) == 0", "i != n - 1", "i == p[0]") + ")";
    }

    /** The index of one of the item's own cells. */
    String ownCell(Buffer output) {
        return output.layout().replace("#", dice.oneIn(4) ? "(" + of(INT, 1) + " & 1)" : dice.pick("0", "1"));
    }

    static String convert(String value, Primitive from, Primitive to) {
        if (from == to) return value;
        if (to == BOOLEAN) return "(" + value + " > 0)";
        return "((" + to + ") " + (from == BOOLEAN ? "(" + value + " ? 1 : 0)" : value) + ")";
    }

    String call(Primitive type, int depth) {
        Callee callee = dice.pick(scope.callees);
        List<String> arguments = new ArrayList<>(List.of("i", "n", "p"));
        callee.buffers().forEach(buffer -> arguments.add(buffer.name()));
        callee.parameters().forEach(parameter -> arguments.add(of(parameter, depth)));
        return convert(callee.name() + "(" + String.join(", ", arguments) + ")", callee.result(), type);
    }

    private String operation(Primitive type, int depth) {
        Primitive shared = dice.type(NUMERIC);
        Matcher holes = HOLE.matcher(Operations.pick(dice, type));
        return "("
                + holes.replaceAll(hole -> switch (hole.group(1)) {
                    case "T" -> of(type, depth - 1);
                    case "X" -> of(shared, depth - 1);
                    case "N" -> of(dice.type(NUMERIC), depth - 1);
                    case "W" -> of(dice.type("BSCI"), depth - 1);
                    case "U" -> new Expressions(dice, scope, true).of(type, depth - 1);
                    case "K" ->
                        dice.pick("1", "2", "3", "5", "7", "8", "10", "31", "33", "1000", "(-1)", "(-4)", "(-7)");
                    default -> of(dice.type(hole.group(1)), depth - 1);
                })
                + ")";
    }

    private String leaf(Primitive type) {
        if (dice.oneIn(6)) return constant(type);
        if (dice.oneIn(4)) return load(type, 0);
        List<Variable> usable =
                scope.variables.stream().filter(v -> v.uniform() || !uniform).toList();
        List<Variable> typed = usable.stream().filter(v -> v.type() == type).toList();
        List<Variable> choices = typed.isEmpty() || dice.oneIn(4) ? usable : typed;
        // The later of two picks, so that recent results get used.
        int first = dice.below(choices.size());
        Variable variable = choices.get(Math.max(first, dice.below(choices.size())));
        return convert(variable.name(), variable.type(), type);
    }

    private String constant(Primitive type) {
        if (type == BOOLEAN || dice.oneIn(3)) return Primitive.literal(dice.pick(type.edges()));
        int small = dice.below(24) - 6;
        return switch (type) {
            case FLOAT -> Primitive.literal(small * 0.3f);
            case DOUBLE -> Primitive.literal(small * 0.3);
            case LONG -> Primitive.literal((long) small);
            default -> convert(Primitive.literal(small), INT, type);
        };
    }

    private String assignment(Primitive type, int depth) {
        List<Variable> targets = scope.variables.stream()
                .filter(v -> v.assignable() && !v.uniform() && v.type() == type)
                .toList();
        if (targets.isEmpty()) return leaf(type);
        String name = dice.pick(targets).name();
        if (type == BOOLEAN) return "(" + name + " ^= " + of(type, depth) + ")";
        return "(" + dice.pick(name + "++", "--" + name, name + " += " + of(type, depth)) + ")";
    }

    private String load(Primitive type, int depth) {
        List<Buffer> usable = uniform ? scope.buffers(false) : scope.buffers;
        List<Buffer> typed = usable.stream().filter(b -> b.element() == type).toList();
        Buffer buffer = dice.pick(typed.isEmpty() || dice.oneIn(4) ? usable : typed);
        String index = buffer.output() ? ownCell(buffer) : index(buffer, depth);
        if (buffer.onDevice() && dice.oneIn(3)) index = "(long) (" + index + ")";
        return convert(buffer.load(index), buffer.element(), type);
    }

    private String index(Buffer input, int depth) {
        String length = input.length();
        return switch (dice.below(uniform ? 5 : 16)) {
            case 0 -> Integer.toString(dice.below(16));
            case 1 -> of(INT, depth) + " & 15";
            case 2 -> "Math.floorMod(" + of(INT, depth) + ", " + length + ")";
            case 3 -> "Math.clamp(" + of(INT, depth) + ", 0, " + length + " - 1)";
            case 4 -> dice.pick("n", length + " - 1", "(" + of(INT, depth) + " >>> 1) % " + length);
            case 5 -> "i + " + dice.below(16);
            case 6 -> "i + (" + new Expressions(dice, scope, dice.oneIn(2)).of(INT, depth) + " & 15)";
            case 7 -> dice.pick("n - 1 - i", length + " - 1 - i", "n + i");
            case 8 -> dice.pick("2 * i", "3 * i + 2", "(i << 1) + 1");
            case 9 -> dice.pick("i / 3", "i >> 1", "i ^ 1", "i & ~3");
            case 10 -> dice.pick("Math.max(i - 2, 0)", "Math.min(i + 3, n - 1)", "(i + 5) % n", "i > 0 ? i - 1 : n");
            case 11 -> dice.pick("p[i]", "p[p[i]] + 1");
            default -> "i";
        };
    }
}
