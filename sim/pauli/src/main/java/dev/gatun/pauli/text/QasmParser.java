package dev.gatun.pauli.text;

import dev.gatun.pauli.algebra.Gate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads OpenQASM 2 and 3, as far as they describe a fixed list of gates. One grammar serves both, since files mix them. Statements are
 * expanded only once all are read and their total is within the limits.
 */
public final class QasmParser {
    private static final int MOST_GATES = 5_000_000;
    private static final int MOST_WORK = 200_000_000;
    private static final int MOST_NESTING = 100;
    private static final int MOST_INCLUDES = 100;

    private static final Set<String> LIBRARIES = Set.of("qelib1.inc", "stdgates.inc");

    public record Program(int qubits, List<Gate> gates) {}

    /** A call without its operands. */
    private record Head(Definition callee, List<Expression> arguments, double power, int place) {
        Definition.Call on(int[] operands, Source source) {
            return new Definition.Call(callee, arguments, operands, power, source, place);
        }
    }

    private final StandardGates standard = new StandardGates();
    private final Map<String, Definition> defined = new HashMap<>();
    private final Set<String> opaque = new HashSet<>();
    private final Map<String, Double> constants = new HashMap<>();
    private final Expression.Scope global = new Expression.Scope(constants, Map.of());
    private final Registers registers = new Registers(constants);
    private final BitSet measured = new BitSet();
    private final List<Definition.Call> calls = new ArrayList<>();
    private final Set<Path> included = new HashSet<>();
    private Tokens tokens;
    private double gates;
    private double work;

    private QasmParser(Source source) {
        tokens = new Tokens(source);
    }

    /** The file is where the text is from, if from any. */
    public static Program parse(Source source, @Nullable Path file) {
        QasmParser parser = new QasmParser(source);
        parser.statements(file);
        if (parser.registers.qubits() == 0) throw parser.tokens.refuse("the circuit has no qubits");
        List<Gate> gates = new ArrayList<>((int) parser.gates);
        for (Definition.Call call : parser.calls) call.expand(new double[0], call.operands(), gates);
        return new Program(parser.registers.qubits(), gates);
    }

    private void statements(@Nullable Path file) {
        if (tokens.accept("OPENQASM")) {
            if (!tokens.text().matches("[23](\\.\\d+)?")) throw tokens.expected("the version 2 or 3");
            tokens.advance();
            tokens.expect(";");
        }
        while (tokens.kind() != Tokens.Kind.END) statement(file);
    }

    private void statement(@Nullable Path file) {
        String word = tokens.text();
        switch (word) {
            case ";" -> tokens.advance();
            case "pragma", "#", "@" -> {
                if (word.equals("#") && !tokens.source().text().startsWith("#pragma", tokens.place()))
                    throw tokens.expected("a statement");
                tokens.skipLine();
            }
            case "include" -> include(file);
            case "gate" -> define();
            default -> {
                simpleStatement(word);
                tokens.expect(";");
            }
        }
    }

    private void simpleStatement(String word) {
        if (tokens.accept("qreg") || tokens.accept("qubit")) {
            registers.declare(tokens, true);
        } else if (tokens.accept("creg") || tokens.accept("bit")) {
            Registers.Operand bits = registers.declare(tokens, false);
            if (tokens.accept("=")) measure(bits);
        } else if (tokens.is("measure")) {
            measure(null);
        } else if (tokens.accept("barrier") || acceptDelay()) {
            if (!tokens.is(";")) operands();
        } else if (tokens.accept("opaque")) {
            opaque.add(tokens.take(Tokens.Kind.NAME, "the gate's name"));
            if (tokens.accept("(")) names(")");
            while (tokens.kind() == Tokens.Kind.NAME || tokens.is(",")) tokens.advance();
        } else if (tokens.accept("const")) {
            constant();
        } else if (registers.hasBits(word) && (isAssignment() || find(word) == null)) {
            Registers.Operand bits = registers.operand(tokens, false);
            tokens.expect("=");
            measure(bits);
        } else {
            apply(head(global, ""));
        }
    }

    /** Bits may have a gate's name. */
    private boolean isAssignment() {
        int at = tokens.place() + tokens.text().length();
        while (Source.isSpace(tokens.source().at(at))) at++;
        return tokens.source().at(at) == '[' || tokens.source().at(at) == '=';
    }

    /** Without noise, waiting changes nothing. */
    private boolean acceptDelay() {
        if (defined.containsKey("delay") || !tokens.accept("delay")) return false;
        String close = tokens.is("(") ? ")" : "]";
        while (!tokens.is(close) && !tokens.is(";") && tokens.kind() != Tokens.Kind.END) tokens.advance();
        tokens.expect(close);
        return true;
    }

    private void include(@Nullable Path from) {
        tokens.advance();
        int place = tokens.place();
        String quoted = tokens.take(Tokens.Kind.STRING, "a file's name in quotes");
        tokens.expect(";");
        String name = quoted.substring(1, quoted.length() - 1);
        if (LIBRARIES.contains(name)) return;
        Tokens outer = tokens;
        if (from == null) throw outer.source().refuse(place, "text can include only qelib1.inc and stdgates.inc");
        try {
            Path file = from.resolveSibling(name);
            if (!Files.isRegularFile(file))
                throw outer.source().refuse(place, "there is no file " + Source.quote(name) + " to include");
            if (!included.add(file.toRealPath())) return;
            if (included.size() > MOST_INCLUDES)
                throw outer.source().refuse(place, "more than " + MOST_INCLUDES + " files are included");
            tokens = new Tokens(Source.read(file));
            statements(file);
            tokens = outer;
        } catch (IOException | InvalidPathException e) {
            throw outer.source().refuse(place, "cannot read " + Source.quote(name));
        }
    }

    private void constant() {
        boolean integral = tokens.is("int") || tokens.is("uint");
        if (!integral && !tokens.is("float") && !tokens.is("angle")) throw tokens.expected("float, angle, int or uint");
        tokens.advance();
        if (tokens.accept("[")) {
            registers.whole(tokens);
            tokens.expect("]");
        }
        int place = tokens.place();
        String name = tokens.take(Tokens.Kind.NAME, "the constant's name");
        tokens.expect("=");
        double value = integral ? registers.whole(tokens) : Expression.constant(tokens, constants);
        if (!Double.isFinite(value)) throw refuse(place, Source.quote(name) + " comes to " + value);
        if (constants.put(name, value) != null) throw refuse(place, Source.quote(name) + " is declared twice");
    }

    private void measure(Registers.@Nullable Operand target) {
        int place = tokens.place();
        tokens.expect("measure");
        Registers.Operand qubits = registers.operand(tokens, true);
        Registers.Operand bits = target == null && tokens.accept("->") ? registers.operand(tokens, false) : target;
        if (bits != null && bits.size() != qubits.size()) {
            throw refuse(place, qubits.size() + " qubits cannot be measured into " + bits.size() + " bits");
        }
        for (int k = 0; k < qubits.size(); k++) measured.set(qubits.get(k));
    }

    private void define() {
        tokens.advance();
        int place = tokens.place();
        String name = tokens.take(Tokens.Kind.NAME, "the gate's name");
        if (defined.containsKey(name)) throw refuse(place, "the gate " + Source.quote(name) + " is defined twice");
        Expression.Scope scope = new Expression.Scope(constants, tokens.accept("(") ? names(")") : Map.of());
        Map<String, Integer> qubits = names("{");
        List<Definition.Call> body = new ArrayList<>();
        while (!tokens.accept("}")) {
            if (tokens.accept(";")) continue;
            Head head = tokens.accept("barrier") ? null : head(scope, name);
            List<Integer> operands = new ArrayList<>();
            while (!tokens.is(";") && (operands.isEmpty() || tokens.accept(","))) {
                Integer number = qubits.get(tokens.text());
                if (number == null) throw tokens.expected("one of the qubits of " + Source.quote(name));
                operands.add(number);
                tokens.advance();
            }
            tokens.expect(";");
            if (head != null)
                body.add(
                        call(head, operands.stream().mapToInt(Integer::intValue).toArray()));
        }
        Definition definition = Definition.of(name, scope.parameters().size(), qubits.size(), body);
        if (definition.depth() > MOST_NESTING) {
            throw refuse(place, "gate definitions nest more than " + MOST_NESTING + " deep in " + Source.quote(name));
        }
        defined.put(name, definition);
    }

    /** Numbers the names up to a closing symbol. */
    private Map<String, Integer> names(String close) {
        Map<String, Integer> names = new HashMap<>();
        while (!tokens.is(close) && (names.isEmpty() || tokens.accept(","))) {
            int place = tokens.place();
            String name = tokens.take(Tokens.Kind.NAME, "a name");
            if (names.put(name, names.size()) != null) throw refuse(place, Source.quote(name) + " is named twice");
        }
        tokens.expect(close);
        return names;
    }

    /** @param within the gate that is being defined, or nothing */
    private Head head(Expression.Scope scope, String within) {
        int start = tokens.place();
        double power = 1;
        double controls = 0;
        for (;
                (tokens.is("inv") || tokens.is("pow") || tokens.is("ctrl")) && !defined.containsKey(tokens.text());
                tokens.expect("@")) {
            if (tokens.accept("inv")) power = -power;
            else if (tokens.accept("pow")) power *= inBrackets();
            else if (tokens.accept("ctrl")) controls += tokens.is("(") ? Math.abs(inBrackets()) : 1;
            if (Math.abs(power) > MOST_WORK) throw tooLarge(start);
        }
        int place = tokens.place();
        String name = tokens.take(Tokens.Kind.NAME, "a statement");
        if (name.equals(within))
            throw refuse(place, "the gate " + Source.quote(name) + " uses itself, so it would expand without end");
        Definition callee = find(name);
        if (callee == null) throw refuse(place, whyUnknown(name));
        for (int k = 0; k < controls; k++) {
            callee = defined.containsKey(name) ? null : standard.controlled(callee.name());
            if (callee == null) {
                throw refuse(
                        start,
                        "ctrl works only where the result is a standard gate. Decompose the controlled "
                                + Source.quote(name) + " first.");
            }
        }
        List<Expression> arguments = new ArrayList<>();
        if (tokens.accept("(")) {
            while (!tokens.is(")") && (arguments.isEmpty() || tokens.accept(",")))
                arguments.add(Expression.parse(tokens, scope));
            tokens.expect(")");
        }
        if (arguments.size() != callee.parameters()) {
            throw refuse(
                    place,
                    Source.quote(name) + " takes " + callee.parameters() + " parameters, not " + arguments.size());
        }
        return new Head(callee, arguments, power, place);
    }

    private double inBrackets() {
        tokens.expect("(");
        double number = registers.whole(tokens);
        tokens.expect(")");
        return number;
    }

    private @Nullable Definition find(String name) {
        Definition own = defined.get(name);
        return own != null ? own : standard.find(name);
    }

    private String whyUnknown(String name) {
        String quoted = Source.quote(name);
        if (opaque.contains(name)) return "the gate " + quoted + " is opaque, so what it does is not known";
        return switch (name) {
            case "if", "else", "while", "switch" -> quoted + " is not supported: a gate cannot depend on a measurement";
            case "reset" -> "'reset' is not supported: a circuit has only gates, and measurements at its end";
            case "input" -> "'input' is not supported. Give each parameter its value before the circuit is exported.";
            case "for",
                    "def",
                    "let",
                    "box",
                    "negctrl",
                    "defcal",
                    "cal",
                    "extern",
                    "output",
                    "int",
                    "uint",
                    "float",
                    "angle",
                    "bool",
                    "measure" -> quoted + " is not supported here. Export the circuit as a plain list of gates.";
            case "OPENQASM" -> "the version must come first";
            default -> "unknown gate " + quoted;
        };
    }

    private List<Registers.Operand> operands() {
        List<Registers.Operand> operands = new ArrayList<>();
        do operands.add(registers.operand(tokens, true));
        while (tokens.accept(","));
        return operands;
    }

    /** Whole registers, which must be equally long, give a gate for each of their elements. */
    private void apply(Head head) {
        List<Registers.Operand> operands = tokens.is(";") ? List.of() : operands();
        int count = -1;
        for (Registers.Operand operand : operands) {
            if (operand.single()) continue;
            if (count >= 0 && count != operand.size()) {
                throw refuse(head.place(), "the registers have different sizes, " + count + " and " + operand.size());
            }
            count = operand.size();
        }
        for (int k = 0; k < Math.abs(count); k++) {
            int[] qubits = new int[operands.size()];
            for (int j = 0; j < qubits.length; j++) {
                qubits[j] = operands.get(j).get(k);
                if (measured.get(qubits[j])) {
                    throw refuse(
                            head.place(),
                            "a gate after a measurement is not supported: qubit " + qubits[j] + " is already measured");
                }
            }
            Definition.Call call = call(head, qubits);
            gates += call.gates();
            work += call.work();
            if (gates > MOST_GATES || work > MOST_WORK) throw tooLarge(head.place());
            calls.add(call);
        }
    }

    private Definition.Call call(Head head, int[] operands) {
        String name = head.callee().name();
        if (operands.length != head.callee().qubits()) {
            throw refuse(
                    head.place(),
                    Source.quote(name) + " acts on " + head.callee().qubits() + " qubits, not " + operands.length);
        }
        BitSet seen = new BitSet();
        for (int operand : operands) seen.set(operand);
        if (seen.cardinality() < operands.length)
            throw refuse(head.place(), Source.quote(name) + " is given one qubit twice");
        return head.on(operands, tokens.source());
    }

    private Source.Refusal tooLarge(int place) {
        return refuse(
                place, "the circuit expands past the limit of 5,000,000 gates, or of 200,000,000 steps to expand them");
    }

    private Source.Refusal refuse(int place, String reason) {
        return tokens.source().refuse(place, reason);
    }
}
