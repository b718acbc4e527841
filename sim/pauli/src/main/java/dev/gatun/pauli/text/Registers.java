package dev.gatun.pauli.text;

import dev.gatun.pauli.algebra.Keys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The qubits and bits that a program declares, and the operands that name them. */
final class Registers {
    private static final int MOST_BITS = 1 << 24;

    /** A run of qubits or of bits. One that is not a single element spreads its statement over its elements. */
    record Operand(int first, int step, int size, boolean single) {
        int get(int k) {
            return single ? first : first + k * step;
        }
    }

    private record Register(boolean quantum, Operand all) {}

    private final Map<String, Register> registers = new HashMap<>();
    private final Map<String, Double> constants;
    private int declared;
    private int physical;

    Registers(Map<String, Double> constants) {
        this.constants = constants;
    }

    int qubits() {
        return Math.max(declared, physical);
    }

    boolean hasBits(String name) {
        Register register = registers.get(name);
        return register != null && !register.quantum();
    }

    /** Reads {@code name[size]} or {@code [size] name}, either perhaps without the size. */
    Operand declare(Tokens tokens, boolean quantum) {
        double size = tokens.is("[") ? size(tokens) : -1;
        int place = tokens.place();
        String name = tokens.take(Tokens.Kind.NAME, "the register's name");
        if (size < 0 && tokens.is("[")) size = size(tokens);
        if (registers.containsKey(name)) throw tokens.source().refuse(place, Source.quote(name) + " is declared twice");
        if (quantum ? declared + Math.abs(size) > Keys.MOST_QUBITS : size > MOST_BITS) {
            throw tokens.source()
                    .refuse(place, quantum ? "a circuit has at most 1,024 qubits" : "a register has at most 2^24 bits");
        }
        Operand all = new Operand(quantum ? declared : 0, 1, (int) Math.abs(size), size < 0);
        registers.put(name, new Register(quantum, all));
        if (quantum) declared += all.size();
        return all;
    }

    /** Reads {@code $n}, {@code name}, {@code name[i]}, {@code name[from:to]} or {@code name[from:step:to]}. */
    Operand operand(Tokens tokens, boolean quantum) {
        int place = tokens.place();
        if (quantum && tokens.kind() == Tokens.Kind.PHYSICAL) {
            double qubit = tokens.takeNumber();
            if (qubit >= Keys.MOST_QUBITS) throw tokens.source().refuse(place, "a circuit has at most 1,024 qubits");
            physical = Math.max(physical, (int) qubit + 1);
            return new Operand((int) qubit, 1, 1, true);
        }
        String name = tokens.take(Tokens.Kind.NAME, quantum ? "a qubit" : "a bit");
        Register register = registers.get(name);
        if (register == null) throw tokens.source().refuse(place, "unknown register " + Source.quote(name));
        if (register.quantum() != quantum) {
            throw tokens.source()
                    .refuse(place, Source.quote(name) + " has " + (quantum ? "bits, not qubits" : "qubits, not bits"));
        }
        Operand all = register.all();
        if (!tokens.accept("[")) return all;
        List<Double> parts = new ArrayList<>();
        do parts.add(whole(tokens));
        while (parts.size() < 3 && tokens.accept(":"));
        tokens.expect("]");
        int from = index(parts.getFirst(), all, name, tokens.source(), place);
        if (parts.size() == 1) return new Operand(all.first() + from, 1, 1, true);
        double step = parts.size() == 3 ? parts.get(1) : 1;
        double steps = (index(parts.getLast(), all, name, tokens.source(), place) - from) / step;
        if (step == 0 || steps < 0) throw tokens.source().refuse(place, "the range is empty");
        return new Operand(all.first() + from, (int) step, (int) steps + 1, false);
    }

    double whole(Tokens tokens) {
        int place = tokens.place();
        double value = Expression.constant(tokens, constants);
        if (value != Math.rint(value) || Double.isInfinite(value)) {
            throw tokens.source().refuse(place, "expected a whole number, but found " + value);
        }
        return value;
    }

    private double size(Tokens tokens) {
        tokens.expect("[");
        int place = tokens.place();
        double size = whole(tokens);
        if (size < 0) throw tokens.source().refuse(place, "a size cannot be negative");
        tokens.expect("]");
        return size;
    }

    /** A negative index counts from the end. */
    private static int index(double index, Operand all, String name, Source source, int place) {
        if (index >= all.size() || index < -all.size()) {
            throw source.refuse(
                    place,
                    "index " + (long) index + " is outside " + Source.quote(name) + ", whose size is " + all.size());
        }
        return (int) (index < 0 ? index + all.size() : index);
    }
}
