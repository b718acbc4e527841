package dev.gatun.pauli.text;

import dev.gatun.pauli.algebra.Channel;
import dev.gatun.pauli.algebra.Cliffords;
import dev.gatun.pauli.algebra.Gate;
import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.algebra.Rotation;
import dev.gatun.pauli.algebra.Transfer;
import dev.gatun.pauli.algebra.Unitary;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The gates that a file can use without defining them, with the meanings that they have in Qiskit. Each on one or two qubits is one gate of
 * the circuit. Larger ones are made of several.
 */
final class StandardGates {
    private static final double PI = Math.PI;

    /** Circuits repeat their angles, and a matrix costs microseconds. */
    private static final int MOST_REMEMBERED = 1 << 12;

    private static final String TOFFOLI = "h2 x12 T2 x02 t2 x12 T2 x02 t1 t2 h2 x01 t0 T1 x01";

    private final Map<String, Definition> known = new HashMap<>();

    @Nullable
    Definition find(String name) {
        Definition definition = known.get(name);
        if (definition == null) {
            definition = define(name);
            if (definition != null) known.put(name, definition);
        }
        return definition;
    }

    /** The gate under a control, or null if that is not known. */
    @Nullable
    Definition controlled(String name) {
        return name.equals("cx") || name.equals("ccx") || name.equals("c3x")
                ? find(name.equals("cx") ? "ccx" : name.equals("ccx") ? "c3x" : "c4x")
                : find(name.equals("gphase") ? "p" : name.equals("U") ? "cu3" : "c" + name);
    }

    private static @Nullable Definition define(String name) {
        return switch (name) {
            case "id", "i" -> fixed(name, "Z", 0);
            case "u0" -> new Definition(name, 1, 1, 1, 0, 0, fixed(name, "Z", 0).body());
            case "gphase" -> new Definition(name, 1, 0, 0, 0, 0, (_, _, _) -> {});
            case "x", "y", "z" -> fixed(name, name.toUpperCase(Locale.ROOT), PI);
            case "s" -> fixed(name, "Z", PI / 2);
            case "sdg" -> fixed(name, "Z", -PI / 2);
            case "t" -> fixed(name, "Z", PI / 4);
            case "tdg" -> fixed(name, "Z", -PI / 4);
            case "sx" -> fixed(name, "X", PI / 2);
            case "sxdg" -> fixed(name, "X", -PI / 2);
            case "p", "phase", "u1" -> rotation(name, "Z");
            case "rx", "ry", "rz", "rxx", "ryy", "rzz", "rzx" ->
                rotation(name, name.substring(1).toUpperCase(Locale.ROOT));
            case "h" -> clifford(name, Cliffords.H);
            case "cx", "CX", "cnot" -> clifford(name, Cliffords.CX);
            case "cy" -> clifford(name, Cliffords.CY);
            case "cz" -> clifford(name, Cliffords.CZ);
            case "swap" -> clifford(name, Cliffords.SWAP);
            case "iswap" -> matrix(name, 0, 2, _ -> iswap());
            case "dcx" -> matrix(name, 0, 2, _ -> Unitary.real(1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0));
            case "ecr" ->
                matrix(
                        name,
                        0,
                        2,
                        _ -> Unitary.pauli(2, Keys.X).times(Unitary.rotation(2, Keys.Z + 4 * Keys.X, PI / 2)));
            case "U", "u", "u3" -> matrix(name, 3, 1, a -> Unitary.u(a[0], a[1], a[2]));
            case "u2" -> matrix(name, 2, 1, a -> Unitary.u(PI / 2, a[0], a[1]));
            case "r" -> matrix(name, 2, 1, a -> Unitary.u(a[0], a[1] - PI / 2, PI / 2 - a[1]));
            case "ch" -> underControl(name, 0, _ -> Unitary.u(PI / 2, 0, PI));
            case "cs" -> underControl(name, 0, _ -> Unitary.phase(PI / 2));
            case "csdg" -> underControl(name, 0, _ -> Unitary.phase(-PI / 2));
            case "csx" ->
                underControl(name, 0, _ -> Unitary.rotation(1, Keys.X, PI / 2).turned(PI / 4));
            case "cp", "cphase", "cu1" -> underControl(name, 1, a -> Unitary.phase(a[0]));
            case "crx" -> underControl(name, 1, a -> Unitary.rotation(1, Keys.X, a[0]));
            case "cry" -> underControl(name, 1, a -> Unitary.rotation(1, Keys.Y, a[0]));
            case "crz" -> underControl(name, 1, a -> Unitary.rotation(1, Keys.Z, a[0]));
            case "cu3" -> underControl(name, 3, a -> Unitary.u(a[0], a[1], a[2]));
            case "cu" -> underControl(name, 4, a -> Unitary.u(a[0], a[1], a[2]).turned(a[3]));
            case "ccx" -> sequence(name, 3, TOFFOLI);
            case "ccz" -> sequence(name, 3, TOFFOLI.replace("h2 ", ""));
            case "cswap" -> sequence(name, 3, "x21 " + TOFFOLI + " x21");
            case "rccx" -> sequence(name, 3, "h2 t2 x12 T2 x02 t2 x12 T2 h2");
            case "rc3x", "rcccx" -> sequence(name, 4, "h3 t3 x23 T3 h3 x03 t3 x13 T3 x03 t3 x13 T3 h3 t3 x23 T3 h3");
            case "c3x" -> powerOfX(name, 4, PI);
            case "c3sqrtx", "c3sx" -> powerOfX(name, 4, PI / 2);
            case "c4x" -> powerOfX(name, 5, PI);
            default -> null;
        };
    }

    private static Unitary iswap() {
        return Unitary.rotation(2, 5 * Keys.X, -PI / 2).times(Unitary.rotation(2, 5 * Keys.Y, -PI / 2));
    }

    private static Definition fixed(String name, String letters, double angle) {
        return new Definition(name, 0, 1, 1, 0, 0, (_, on, out) -> out.add(turn(letters, angle, on)));
    }

    private static Definition rotation(String name, String letters) {
        return new Definition(name, 1, letters.length(), 1, 0, 0, (a, on, out) -> out.add(turn(letters, a[0], on)));
    }

    private static Gate turn(String letters, double angle, int... on) {
        int[] factors = new int[on.length];
        for (int k = 0; k < on.length; k++) factors[k] = Keys.factor(on[k], Keys.LETTERS.indexOf(letters.charAt(k)));
        return Rotation.of(angle, factors);
    }

    private static Definition clifford(String name, Transfer transfer) {
        return new Definition(name, 0, transfer.qubits(), 1, 0, 0, (_, on, out) -> out.add(new Channel(transfer, on)));
    }

    private static Definition underControl(String name, int parameters, Function<double[], Unitary> target) {
        return matrix(name, parameters, 2, arguments -> target.apply(arguments).controlled());
    }

    private static Definition matrix(String name, int parameters, int qubits, Function<double[], Unitary> unitary) {
        Map<List<Double>, Transfer> remembered = new HashMap<>();
        return new Definition(name, parameters, qubits, 1, 0, 0, (arguments, on, out) -> {
            if (remembered.size() == MOST_REMEMBERED) remembered.clear();
            Transfer transfer = remembered.computeIfAbsent(
                    Arrays.stream(arguments).boxed().toList(), _ -> Transfer.of(unitary.apply(arguments)));
            out.add(new Channel(transfer, on));
        });
    }

    /** Each word is a gate and the numbers of its qubits: h, x for CX, t, and T for its inverse. */
    private static Definition sequence(String name, int qubits, String text) {
        List<String> words = List.of(text.split(" ", -1));
        return new Definition(name, 0, qubits, words.size(), 0, 0, (_, on, out) -> {
            for (String word : words) {
                int qubit = on[word.charAt(1) - '0'];
                out.add(
                        switch (word.charAt(0)) {
                            case 'h' -> new Channel(Cliffords.H, qubit);
                            case 'x' -> new Channel(Cliffords.CX, qubit, on[word.charAt(2) - '0']);
                            default -> turn("Z", word.charAt(0) == 't' ? PI / 4 : -PI / 4, qubit);
                        });
            }
        });
    }

    /**
     * Gives a phase to the state in which the controls are 1 and the last qubit is minus. The projector on that state is a signed sum of all
     * products of the controls' Z and the target's X, which commute, so the gate is a rotation about each.
     */
    private static Definition powerOfX(String name, int qubits, double phase) {
        return new Definition(name, 0, qubits, (1 << qubits) - 1, 0, 0, (_, on, out) -> {
            for (int subset = 1; subset < 1 << qubits; subset++) {
                int[] factors = new int[Integer.bitCount(subset)];
                for (int k = 0, count = 0; k < qubits; k++) {
                    if (((subset >> k) & 1) != 0)
                        factors[count++] = Keys.factor(on[k], k == qubits - 1 ? Keys.X : Keys.Z);
                }
                out.add(Rotation.of(Math.scalb(factors.length % 2 == 1 ? phase : -phase, 1 - qubits), factors));
            }
        });
    }
}
