package dev.gatun.pauli.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A real expression in a gate's parameters, kept in postfix order so that its length needs no stack of calls. */
final class Expression {
    private static final int MOST_NESTING = 100;

    private enum Op {
        NUMBER,
        PARAMETER,
        NEGATE,
        SIN,
        COS,
        TAN,
        ASIN,
        ACOS,
        ATAN,
        EXP,
        LOG,
        SQRT,
        FLOOR,
        CEILING,
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        REMAINDER,
        POWER
    }

    private record Instruction(Op op, double operand) {}

    /**
     * The names that an expression may use.
     *
     * @param parameters the number of each of a gate's parameters
     */
    record Scope(Map<String, Double> constants, Map<String, Integer> parameters) {}

    private final List<Instruction> code = new ArrayList<>(1);

    private Expression() {}

    static Expression parse(Tokens tokens, Scope scope) {
        Expression expression = new Expression();
        expression.sum(tokens, scope, 0);
        return expression;
    }

    /** Parses an expression that has no parameters. */
    static double constant(Tokens tokens, Map<String, Double> constants) {
        return parse(tokens, new Scope(constants, Map.of())).value(new double[0]);
    }

    int size() {
        return code.size();
    }

    double value(double[] arguments) {
        double[] stack = new double[code.size()];
        int top = -1;
        for (Instruction instruction : code) {
            Op op = instruction.op();
            if (op == Op.NUMBER) stack[++top] = instruction.operand();
            else if (op == Op.PARAMETER) stack[++top] = arguments[(int) instruction.operand()];
            else if (op.compareTo(Op.ADD) < 0) stack[top] = apply(op, stack[top], 0);
            else {
                top--;
                stack[top] = apply(op, stack[top], stack[top + 1]);
            }
        }
        return stack[0];
    }

    private static double apply(Op op, double a, double b) {
        return switch (op) {
            case NUMBER, PARAMETER -> a;
            case NEGATE -> -a;
            case SIN -> StrictMath.sin(a);
            case COS -> StrictMath.cos(a);
            case TAN -> StrictMath.tan(a);
            case ASIN -> StrictMath.asin(a);
            case ACOS -> StrictMath.acos(a);
            case ATAN -> StrictMath.atan(a);
            case EXP -> StrictMath.exp(a);
            case LOG -> StrictMath.log(a);
            case SQRT -> Math.sqrt(a);
            case FLOOR -> Math.floor(a);
            case CEILING -> Math.ceil(a);
            case ADD -> a + b;
            case SUBTRACT -> a - b;
            case MULTIPLY -> a * b;
            case DIVIDE -> a / b;
            case REMAINDER -> a % b;
            case POWER -> StrictMath.pow(a, b);
        };
    }

    private static @Nullable Op function(String name) {
        return switch (name) {
            case "sin" -> Op.SIN;
            case "cos" -> Op.COS;
            case "tan" -> Op.TAN;
            case "asin", "arcsin" -> Op.ASIN;
            case "acos", "arccos" -> Op.ACOS;
            case "atan", "arctan" -> Op.ATAN;
            case "exp" -> Op.EXP;
            case "ln", "log" -> Op.LOG;
            case "sqrt" -> Op.SQRT;
            case "floor" -> Op.FLOOR;
            case "ceiling" -> Op.CEILING;
            default -> null;
        };
    }

    private static double builtIn(String name) {
        return switch (name) {
            case "pi", "π" -> Math.PI;
            case "tau", "τ" -> Math.TAU;
            case "euler", "ℇ" -> Math.E;
            default -> Double.NaN;
        };
    }

    private void sum(Tokens tokens, Scope scope, int depth) {
        product(tokens, scope, depth);
        while (tokens.is("+") || tokens.is("-")) {
            Op op = tokens.is("+") ? Op.ADD : Op.SUBTRACT;
            tokens.advance();
            product(tokens, scope, depth);
            add(op, 0);
        }
    }

    private void product(Tokens tokens, Scope scope, int depth) {
        signed(tokens, scope, depth);
        while (tokens.is("*") || tokens.is("/") || tokens.is("%")) {
            Op op = tokens.is("*") ? Op.MULTIPLY : tokens.is("/") ? Op.DIVIDE : Op.REMAINDER;
            tokens.advance();
            signed(tokens, scope, depth);
            add(op, 0);
        }
    }

    /** A power binds more tightly than a sign on its left, and to the right. */
    private void signed(Tokens tokens, Scope scope, int depth) {
        if (depth > MOST_NESTING) throw tokens.refuse("the expression nests more than " + MOST_NESTING + " deep");
        if (tokens.accept("+")) {
            signed(tokens, scope, depth + 1);
        } else if (tokens.accept("-")) {
            signed(tokens, scope, depth + 1);
            add(Op.NEGATE, 0);
        } else {
            atom(tokens, scope, depth);
            if (tokens.accept("^") || tokens.accept("**")) {
                signed(tokens, scope, depth + 1);
                add(Op.POWER, 0);
            }
        }
    }

    private void atom(Tokens tokens, Scope scope, int depth) {
        if (tokens.kind() == Tokens.Kind.NUMBER) {
            add(Op.NUMBER, tokens.takeNumber());
        } else if (tokens.accept("(")) {
            sum(tokens, scope, depth + 1);
            tokens.expect(")");
        } else {
            int place = tokens.place();
            String name = tokens.take(Tokens.Kind.NAME, "a number, a name or '('");
            Op op = tokens.is("(") ? function(name) : null;
            Integer number = scope.parameters().get(name);
            if (op != null) {
                atom(tokens, scope, depth);
                add(op, 0);
            } else if (number != null) {
                add(Op.PARAMETER, number);
            } else {
                double value = scope.constants().getOrDefault(name, builtIn(name));
                if (Double.isNaN(value))
                    throw tokens.source().refuse(place, "unknown name " + Source.quote(name) + " in an expression");
                add(Op.NUMBER, value);
            }
        }
    }

    private void add(Op op, double operand) {
        code.add(new Instruction(op, operand));
    }
}
