package dev.gatun.random;

import static dev.gatun.conformance.Primitive.BOOLEAN;
import static dev.gatun.conformance.Primitive.INT;
import static dev.gatun.conformance.Primitive.LONG;

import dev.gatun.conformance.Primitive;
import dev.gatun.random.Scope.Buffer;
import dev.gatun.random.Scope.Label;
import dev.gatun.random.Scope.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Writes the body of one method.
 *
 * <p>It ends, since each loop has a counter that nothing else assigns and a small bound. It is free of unreachable code,
 * since each jump is the end of an {@code if} of its own. Values are folded into {@code hash} soon after they are made,
 * so that a wrong one shows even if it is later lost in a NaN or a product with zero.
 */
final class Statements {
    private static final int DEEPEST_LOOP = 3;

    private final Dice dice;
    private final boolean mayFault;
    private final Function<Scope, String> exit;
    private final StringBuilder text = new StringBuilder();
    private int indent;
    private int budget;

    /** The body has about {@code budget} statements; {@code exit} gives the code that delivers the hash and returns. */
    Statements(Dice dice, int budget, boolean mayFault, Function<Scope, String> exit) {
        this.dice = dice;
        this.budget = budget;
        this.mayFault = mayFault;
        this.exit = exit;
    }

    String body(Scope scope) {
        line(dice.pick("int", "long") + " hash = 1;");
        int inherited = scope.variables.size();
        for (int k = scope.hasObjects ? dice.below(4) : -1; k >= 0; k--)
            line(new References(dice, scope).declaration());
        if (!scope.callees.isEmpty()) declare(scope, LONG, false, varying(scope).call(LONG, 1));
        while (budget > 0) statement(scope);
        if (mayFault) hazard(scope);
        foldAssigned(scope, inherited);
        scope.references.forEach(variable -> line(References.fold(variable)));
        line(exit.apply(scope));
        return text.toString();
    }

    private void statement(Scope scope) {
        budget--;
        if (mayFault && dice.oneIn(8)) hazard(scope);
        if (scope.hasObjects && dice.oneIn(2)) line(new References(dice, scope).statement());
        switch (dice.below(budget > 0 && indent < 6 ? 20 : 12)) {
            case 0, 1, 2, 3 -> declaration(scope);
            case 4, 5, 6, 7 -> assignment(scope);
            case 8, 9 -> store(scope);
            case 10, 11 -> jump(scope);
            case 12, 13, 14 -> branch(scope);
            case 15 -> selection(scope);
            case 16 -> {
                if (dice.oneIn(2)) labelled(scope);
                else selection(scope);
            }
            default -> {
                if (scope.loopDepth() < DEEPEST_LOOP) loop(scope);
                else branch(scope);
            }
        }
    }

    private void declaration(Scope scope) {
        Primitive type = dice.type();
        boolean uniform = dice.oneIn(4);
        declare(scope, type, uniform, new Expressions(dice, scope, uniform).of(type, depth()));
    }

    private void declare(Scope scope, Primitive type, boolean uniform, String value) {
        Variable variable = new Variable(dice.name("v"), type, true, uniform);
        line(type + " " + variable.name() + " = " + value + ";");
        scope.variables.add(variable);
        if (type.floating() || dice.oneIn(2)) fold(variable);
    }

    private void assignment(Scope scope) {
        List<Variable> targets =
                scope.variables.stream().filter(Variable::assignable).toList();
        if (targets.isEmpty()) {
            declaration(scope);
            return;
        }
        Variable target = dice.pick(targets);
        if (dice.oneIn(2)) fold(target);
        line(update(target.name(), target.type(), new Expressions(dice, scope, target.uniform())));
        if (target.type().floating() || dice.oneIn(3)) fold(target);
    }

    private String update(String target, Primitive type, Expressions values) {
        if (type == BOOLEAN) return target + dice.pick(" = ", " ^= ", " &= ", " |= ") + values.of(type, depth()) + ";";
        String value = values.of(type, depth());
        return switch (dice.below(8)) {
            case 0, 1 -> target + " = " + value + ";";
            case 2 -> target + dice.pick("++;", "--;");
            case 3 -> target + dice.pick(" += ", " -= ", " *= ") + values.of(dice.type("BSCILFD"), depth()) + ";";
            case 4 -> target + dice.pick(" /= ", " %= ") + (type.floating() ? value : "(" + value + " | 1)") + ";";
            case 5, 6 ->
                target + (type.floating() ? " -= " : dice.pick(" ^= ", " |= ", " &= ", " <<= ", " >>= ", " >>>= "))
                        + value + ";";
            default -> target + " += " + value + ";";
        };
    }

    private void store(Scope scope) {
        Buffer output = dice.pick(scope.buffers(true));
        Expressions values = varying(scope);
        String cell = values.ownCell(output);
        if (output.onDevice() || output.storage() == Scope.Storage.SEGMENT)
            line(output.store(cell, values.of(output.element(), depth())));
        else line(update(output.load(cell), output.element(), values));
    }

    private void jump(Scope scope) {
        if (scope.labels.isEmpty() && !dice.oneIn(3)) {
            assignment(scope);
            return;
        }
        boolean returns = scope.labels.isEmpty() || dice.oneIn(6);
        // A return cuts the rest of the method short, so few items should take it.
        String rare = returns ? " && (hash + i & 3) == 0" : "";
        block("if (" + condition(scope) + rare + ")", scope, inner -> {
            if (dice.oneIn(2)) assignment(inner);
            foldAssigned(inner, Math.max(0, inner.variables.size() - 3));
            if (returns) {
                line(exit.apply(inner));
            } else {
                Label label = dice.pick(scope.labels);
                line((label.loop() && dice.oneIn(2) ? "continue " : "break ") + label.name() + ";");
            }
        });
    }

    private void branch(Scope scope) {
        block("if " + condition(scope), scope, this::statements);
        if (dice.oneIn(4)) block("else if " + condition(scope), scope, this::statements);
        if (dice.oneIn(2)) block("else", scope, this::statements);
    }

    private void labelled(Scope scope) {
        Label label = new Label(dice.name("block"), false);
        block(label.name() + ":", scope, inner -> {
            inner.labels.add(label);
            jump(inner);
            statements(inner);
        });
    }

    private void selection(Scope scope) {
        int spread = dice.oneIn(3) ? 1000 : 1;
        int offset = dice.below(5) - 3;
        boolean arrows = dice.oneIn(3);
        List<String> cases = new ArrayList<>();
        for (int k = 0; k < 6; k++) if (k == 1 || dice.oneIn(2)) cases.add("case " + (k * spread + offset));
        if (!dice.oneIn(3)) cases.add(dice.below(cases.size() + 1), "default");
        Label label = new Label(dice.name("choice"), false);
        String selector = "(%s & 7) %% 6 * %d + %d".formatted(any(scope).of(INT, 1), spread, offset);
        block(label.name() + ": switch (" + selector + ")", scope, inner -> {
            inner.labels.add(label);
            for (String each : cases) {
                block(each + (arrows ? " ->" : ":"), inner, arm -> {
                    statement(arm);
                    foldAssigned(arm, inner.variables.size());
                });
                if (!arrows && !dice.oneIn(3)) line("break;");
            }
        });
    }

    private void loop(Scope scope) {
        Label label = new Label(dice.name("loop"), true);
        String j = dice.name("j");
        int most = scope.loopDepth() == 0 ? 7 : 3;
        boolean constant = dice.oneIn(4);
        boolean uniform = constant || dice.oneIn(3);
        String bound = constant
                ? Integer.toString(dice.below(most + 1))
                : "(" + new Expressions(dice, scope, uniform).of(INT, 1) + " & " + most + ")";
        int form = dice.below(8);
        Primitive type = form == 0 ? dice.type("BSCLFD") : INT;
        // A counter that is declared first is read after the loop.
        if (form >= 4) line("int " + j + " = 0;");
        String header = switch (form) {
            case 0, 1, 2 -> "for (%s %s = 0; %2$s < %s; %2$s++)".formatted(type, j, bound);
            case 3 -> "for (int %s = %s; %1$s > 0; %1$s -= %d)".formatted(j, bound, 1 + dice.below(2));
            case 4 -> "for (; %s <= %s; %1$s += %d)".formatted(j, bound, 1 + dice.below(3));
            case 5 -> "while (%s++ < %s && (%s || %1$s < 2))".formatted(j, bound, condition(scope));
            case 6 -> "while (true)";
            default -> "do";
        };
        Variable counter = new Variable(j, type, false, form != 3 || uniform);
        block(label.name() + ": " + header, scope, inner -> {
            inner.labels.add(label);
            inner.variables.add(counter);
            if (form == 6) line("if (++" + j + " > " + bound + ") break;");
            statements(inner);
        });
        if (form == 7) line("while (++" + j + " < " + bound + ");");
        if (form >= 4) {
            scope.variables.add(counter);
            fold(counter);
        }
    }

    /** A statement that throws for some inputs. */
    private void hazard(Scope scope) {
        if (scope.hasObjects && dice.oneIn(2)) {
            line(new References(dice, scope).hazard());
            return;
        }
        Expressions values = any(scope);
        Buffer input = dice.pick(scope.buffers(false));
        String number = values.of(INT, 1);
        switch (dice.below(6)) {
            case 0 ->
                line("hash += " + values.of(dice.type("IL"), 1) + dice.pick(" / ", " % ") + "(" + number + " & 7);");
            case 1 -> line("hash += Math." + dice.pick("add", "multiply") + "Exact(" + number + ", i + 1);");
            case 2 -> declare(scope, input.element(), false, input.load(dice.pick("4 * i", "i - 1", "i + 3 * n")));
            case 3 -> declare(scope, input.element(), false, input.load(number + " % 32 + i"));
            case 4 -> {
                Buffer output = dice.pick(scope.buffers(true));
                String index =
                        "%s ? %s : %s".formatted(condition(scope), values.ownCell(output), "~(i & " + number + ")");
                line(output.store(index, values.of(output.element(), 1)));
            }
            default ->
                line("if (%s && (hash & 3) == 1) throw new IllegalStateException(\"item \" + i + \" has \" + %s);"
                        .formatted(condition(scope), dice.pick(scope.variables).name()));
        }
    }

    private void statements(Scope scope) {
        int inherited = scope.variables.size();
        int count = 1 + dice.below(4);
        do statement(scope);
        while (--count > 0 && budget > 0);
        foldAssigned(scope, inherited);
    }

    private void foldAssigned(Scope scope, int from) {
        scope.variables.stream().skip(from).filter(Variable::assignable).forEach(this::fold);
    }

    private void fold(Variable variable) {
        String bits = switch (variable.type()) {
            case BOOLEAN -> "(%s ? 3 : 5)";
            case LONG -> "Long.hashCode(%s * 31)";
            case FLOAT -> "Float.floatToIntBits(%s)";
            case DOUBLE -> "Double.hashCode(%s)";
            default -> "%s";
        };
        line("hash = hash * 31 + (hash >>> 15) + " + bits.formatted(variable.name()) + ";");
    }

    private void block(String header, Scope scope, Consumer<Scope> contents) {
        line(header + " {");
        indent++;
        contents.accept(scope.nested());
        indent--;
        line("}");
    }

    private String condition(Scope scope) {
        return any(scope).condition(1 + dice.below(2));
    }

    private Expressions any(Scope scope) {
        return new Expressions(dice, scope, dice.oneIn(4));
    }

    private Expressions varying(Scope scope) {
        return new Expressions(dice, scope, false);
    }

    private int depth() {
        return 1 + dice.below(3);
    }

    private void line(String line) {
        text.append(line.indent(4 * indent));
    }
}
