package dev.gatun.random;

import static dev.gatun.conformance.Primitive.FLOAT;
import static dev.gatun.conformance.Primitive.INT;

import dev.gatun.conformance.Primitive;
import dev.gatun.random.Scope.Buffer;
import dev.gatun.random.Scope.Label;
import dev.gatun.random.Scope.Variable;
import java.util.List;
import java.util.Locale;

/**
 * Writes the body of a group kernel or of a helper.
 *
 * <p>Here <em>uniform</em> means the same within a group. Barriers come only where the items that have not ended are
 * together. An item writes only its own cell of a tile, and reads others only between two barriers with no write between
 * them. Counters take one commutative operation each, and are read in the same way.
 */
final class GroupStatements {
    /** Four cells and the one atomic operation that changes them. */
    record Counters(Buffer cells, String operation, boolean shared) {}

    /** Which items are sure to be at a statement together. */
    private enum Company {
        GROUP,
        /** The members of a subgroup. */
        SUBGROUP,
        NONE
    }

    /** What a kernel that may fault throws. */
    static final Class<?> FAULT = UnsupportedOperationException.class;

    private static final int DEEPEST = 4;

    private final Dice dice;
    private final boolean kernel;
    private final boolean mayFault;
    private final List<Buffer> tiles;
    private final List<Counters> counters;
    private final List<String> helpers;
    private final StringBuilder text = new StringBuilder();
    private int indent;
    private int budget;

    GroupStatements(
            Dice dice,
            int budget,
            boolean kernel,
            boolean mayFault,
            List<Buffer> tiles,
            List<Counters> counters,
            List<String> helpers) {
        this.dice = dice;
        this.budget = budget;
        this.kernel = kernel;
        this.mayFault = mayFault;
        this.tiles = tiles;
        this.counters = counters;
        this.helpers = helpers;
    }

    static String capital(Primitive type) {
        return type.name().charAt(0) + type.toString().substring(1);
    }

    String body(Scope scope) {
        int inherited = scope.variables.size();
        for (int k = dice.below(3); k > 0; k--) declaration(scope);
        while (budget > 0) statement(scope, Company.GROUP);
        if (kernel && dice.oneIn(4)) thinOut(scope);
        else if (kernel) readShared(scope);
        foldFrom(scope, inherited);
        line(kernel ? "result[i] = hash;" : "return hash;");
        return text.toString();
    }

    private void statement(Scope scope, Company company) {
        budget--;
        boolean nests = budget > 0 && indent < DEEPEST;
        if (mayFault && dice.oneIn(4)) {
            line("if (%s && (hash + i & 7) == 0) throw new %s();".formatted(condition(scope), FAULT.getName()));
        }
        int choice = dice.below(company == Company.GROUP ? 27 : company == Company.SUBGROUP ? 14 : 10);
        switch (choice) {
            case 0, 1 -> declaration(scope);
            case 2 -> assignment(scope, company);
            case 3, 4 -> writeTile(scope);
            case 5 -> atomic(scope);
            case 6 -> {
                if (dice.oneIn(2)) halves(scope);
                else ownArrays(scope);
            }
            case 7 -> leave(scope, company);
            case 8, 9 -> {
                if (nests) control(scope, false, Company.NONE);
                else assignment(scope, company);
            }
            case 10, 11, 12 -> subgroupOperation(scope);
            case 13 -> {
                if (nests) block("if (" + ofSubgroup(scope) + ")", apart(scope), Company.SUBGROUP);
                else subgroupOperation(scope);
            }
            case 14, 15, 16 -> {
                writeTile(scope);
                readShared(scope);
            }
            case 17 -> line(helpers.isEmpty() ? "item.barrier();" : "hash = " + dice.pick(helpers) + ";");
            case 18 -> {
                // Those that stay out wait at the barrier, so they are no members.
                block("if " + condition(scope), apart(scope), Company.SUBGROUP);
                line("item.barrier();");
            }
            case 19 -> {
                String pair = dice.name("pair");
                line("Pair %s = new Pair(%s, hash);"
                        .formatted(pair, varying(scope).of(FLOAT, 1)));
                scope.variables.add(new Variable(pair + ".part()", FLOAT, false, false));
                scope.variables.add(new Variable(pair + ".whole()", Primitive.LONG, false, false));
            }
            case 20 -> {
                if (nests) selection(scope);
                else readShared(scope);
            }
            default -> {
                if (nests) control(scope, true, company);
                else readShared(scope);
            }
        }
    }

    private void declaration(Scope scope) {
        Primitive type = dice.type();
        boolean uniform = dice.oneIn(4);
        declare(scope, type, uniform, new Expressions(dice, scope, uniform).of(type, 1 + dice.below(2)));
    }

    private void declare(Scope scope, Primitive type, boolean uniform, String value) {
        Variable variable = new Variable(dice.name("v"), type, true, uniform);
        line(type + " " + variable.name() + " = " + value + ";");
        scope.variables.add(variable);
        if (dice.oneIn(2)) fold(variable);
    }

    private void assignment(Scope scope, Company company) {
        List<Variable> targets = scope.variables.stream()
                .filter(v -> v.assignable() && (!v.uniform() || company == Company.GROUP))
                .toList();
        if (targets.isEmpty()) {
            declaration(scope);
            return;
        }
        Variable target = dice.pick(targets);
        fold(target);
        line(target.name() + " = " + new Expressions(dice, scope, target.uniform()).of(target.type(), 2) + ";");
    }

    private void writeTile(Scope scope) {
        Buffer tile = dice.pick(tiles);
        line(cell(tile, "l") + dice.pick(" = ", " += ") + varying(scope).of(tile.element(), 1) + ";");
    }

    private static String cell(Buffer tile, String item) {
        return tile.load(tile.layout().replace("#", item));
    }

    private void readShared(Scope scope) {
        line("item.barrier();");
        for (Buffer tile : tiles) {
            String other = dice.pick(
                    "l",
                    "0",
                    "item.groupSize() - 1 - l",
                    "(l + 1) % item.groupSize()",
                    "l / 2",
                    "Math.floorMod(" + varying(scope).of(INT, 1) + ", item.groupSize())");
            declare(scope, tile.element(), other.equals("0"), cell(tile, other));
        }
        Counters read = dice.pick(counters);
        if (read.shared) declare(scope, read.cells.element(), true, read.cells.load("g & 3"));
        line("item.barrier();");
    }

    private void atomic(Scope scope) {
        Counters target = dice.pick(counters);
        Primitive type = target.cells.element();
        // Sums of small whole numbers are exact in any order.
        String value = type.floating() && target.operation.equals("Add")
                ? varying(scope).of(INT, 1) + " % 8"
                : varying(scope).of(type, 1);
        String arguments = new Expressions(dice, scope, dice.oneIn(3)).of(INT, 1) + " & 3, " + value;
        line(
                target.cells.onDevice()
                        ? "%s.atomic%s(%s);".formatted(target.cells.name(), target.operation, arguments)
                        : "Atomics.%s(%s, %s);"
                                .formatted(target.operation.toLowerCase(Locale.ROOT), target.cells.name(), arguments));
    }

    private void halves(Scope scope) {
        String value = varying(scope).of(FLOAT, 1);
        if (dice.oneIn(2)) line("halves.set(i, halves.get(i) + " + value + ");");
        else
            declare(
                    scope,
                    FLOAT,
                    false,
                    dice.pick(
                                    "Float.float16ToFloat(Float.floatToFloat16(%s))",
                                    "BFloat16.toFloat(BFloat16.fromFloat(%s))",
                                    "FloatMath.exp(%s)",
                                    "FloatMath.log(%s)")
                            .formatted(value));
    }

    private void ownArrays(Scope scope) {
        String value = varying(scope).of(INT, 1);
        String index = "(" + new Expressions(dice, scope, dice.oneIn(2)).of(INT, 1) + " >>> 1) % ";
        if (dice.oneIn(2)) {
            line("own[%sown.length] += %s;".formatted(index, value));
            declare(scope, INT, false, "own[l % own.length]");
        } else {
            line("quads[4 * i + %s4] ^= l;".formatted(index));
            line(
                    "new Int4(Int4.load(quads, 4 * i).w(), %s, quads[4 * i + 1], quads[4 * i] + quads[4 * i + 2]).store(quads, 4 * i);"
                            .formatted(value));
        }
    }

    /** Often one of the tests that the compiler may know to pick whole subgroups, or that only look as if they did. */
    private String condition(Scope scope) {
        if (dice.oneIn(2)) return varying(scope).condition(1);
        String position =
                dice.pick("l", "i", "item.localX()", "item.globalX()", "item.localY()", "(l + 8 * g)", "(l + 4)");
        return "("
                + dice.pick(
                                "# < @",
                                "# <= @",
                                "# >= @",
                                "# > @",
                                "(# & @) == 0",
                                "(# & -@) == @",
                                "(# >> 3) == 1",
                                "(# >>> 4) != 1",
                                "# / @ == 0")
                        .replace("#", position)
                        .replace("@", dice.pick("2", "4", "8", "12", "16", "32"))
                + ")";
    }

    private String ofSubgroup(Scope scope) {
        return switch (dice.below(3)) {
            case 0 -> "item.subgroup().id() " + dice.pick("== 0", "% 2 == 1", "< 2");
            case 1 -> "item.subgroup().any(" + condition(scope) + ")";
            default -> "item.subgroup().all(" + condition(scope) + ")";
        };
    }

    private void selection(Scope scope) {
        line("switch (" + new Expressions(dice, scope, true).of(INT, 1) + " + g & 3) {");
        for (String label : List.of("case 0:", "case 2:", "default:")) {
            block(label, scope.nested(), Company.GROUP);
            if (dice.oneIn(2)) line("break;");
        }
        line("}");
    }

    /** The kernel's last loop or branch, which is for the items that have not gone on to their end. */
    private void thinOut(Scope scope) {
        budget = 3;
        String j = dice.name("j");
        String loop = "for (int %s = %s & 3; %1$s > 0; %1$s--)"
                .formatted(j, varying(scope).of(INT, 1));
        block(dice.oneIn(2) ? loop : "if " + condition(scope), withoutUniforms(scope), Company.GROUP);
    }

    /** A scope whose uniform variables cannot be changed, since some items would miss that. */
    private static Scope withoutUniforms(Scope scope) {
        Scope inner = scope.nested();
        inner.variables.replaceAll(v -> new Variable(v.name(), v.type(), v.assignable() && !v.uniform(), v.uniform()));
        return inner;
    }

    private void subgroupOperation(Scope scope) {
        Primitive type = dice.type("IILFD");
        String value = varying(scope).of(type, 1);
        String call = switch (dice.below(6)) {
            case 0, 1 ->
                "%s(%s, %s %% 9)"
                        .formatted(
                                dice.pick("shuffle", "shuffleUp", "shuffleDown", "shuffleXor"),
                                value,
                                new Expressions(dice, scope, dice.oneIn(2)).of(INT, 0));
            case 2 -> dice.pick("sum", "min", "max", type.floating() ? "sum" : "xor") + "(" + value + ")";
            case 3 -> dice.pick("inclusiveSum", "exclusiveSum") + "(" + value + ")";
            case 4 ->
                "%s%s(%s, (left, right) -> left * 3 - right)"
                        .formatted(dice.pick("reduce", "scan"), capital(type), value);
            default -> "ballot(" + varying(scope).condition(1) + ")";
        };
        declare(scope, type, false, "item.subgroup()." + call);
    }

    /** A jump that keeps the company together, or the item's end. */
    private void leave(Scope scope, Company company) {
        if (!scope.labels.isEmpty() && !dice.oneIn(4)) {
            String condition = new Expressions(dice, scope, company != Company.NONE).condition(1);
            line("if %s %s %s;"
                    .formatted(
                            condition,
                            dice.pick("break", "continue"),
                            dice.pick(scope.labels).name()));
        } else if (kernel) {
            line("if (%s && (hash + i & 3) == 0) {\n    result[i] = hash;\n    return;\n}"
                    .formatted(varying(scope).condition(1)));
        }
    }

    private void control(Scope scope, boolean uniform, Company company) {
        Expressions tests = new Expressions(dice, scope, uniform);
        Scope inner = uniform ? scope.nested() : apart(scope);
        if (dice.oneIn(2)) {
            block("if " + (uniform ? tests.condition(1 + dice.below(2)) : condition(scope)), inner.nested(), company);
            if (dice.oneIn(2)) block("else", inner, company);
            return;
        }
        String j = dice.name("j");
        Label label = new Label(dice.name("loop"), true);
        String bound = dice.oneIn(3) ? Integer.toString(1 + dice.below(3)) : "(" + tests.of(INT, 1) + " & 3)";
        inner.labels.add(label);
        inner.variables.add(new Variable(j, INT, false, uniform));
        block("%s: for (int %s = 0; %2$s < %s; %2$s++)".formatted(label.name(), j, bound), inner, company);
    }

    /** A scope for some of the items, which therefore must not jump out of it. */
    private static Scope apart(Scope scope) {
        Scope inner = scope.nested();
        inner.labels.clear();
        return inner;
    }

    private void block(String header, Scope inner, Company company) {
        line(header + " {");
        indent++;
        int inherited = inner.variables.size();
        if (company == Company.SUBGROUP) subgroupOperation(inner);
        for (int count = 1 + dice.below(3); count > 0 && budget > 0; count--) statement(inner, company);
        foldFrom(inner, inherited);
        indent--;
        line("}");
    }

    private void foldFrom(Scope scope, int from) {
        scope.variables.stream().skip(from).forEach(this::fold);
    }

    private void fold(Variable variable) {
        String bits = switch (variable.type()) {
            case BOOLEAN -> "(%s ? 3 : 5)";
            case FLOAT -> "Float.floatToIntBits(%s)";
            case DOUBLE -> "Double.doubleToLongBits(%s)";
            default -> "%s";
        };
        line("hash = hash * 31 + (hash >>> 29) + " + bits.formatted(variable.name()) + ";");
    }

    private Expressions varying(Scope scope) {
        return new Expressions(dice, scope, false);
    }

    private void line(String line) {
        text.append(line.indent(4 * indent));
    }
}
