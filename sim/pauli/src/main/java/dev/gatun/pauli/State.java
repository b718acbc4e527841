package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Gate;
import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.algebra.ProductState;
import dev.gatun.pauli.algebra.Signed;
import dev.gatun.pauli.algebra.Stabilizers;
import dev.gatun.pauli.algebra.Tableau;
import dev.gatun.pauli.algebra.Terms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A state in which to take an expectation value: a product of one-qubit states, or a stabilizer state. */
public final class State {
    private static final State ZERO = new State(0, null, new double[0][]);
    private static final String SYMBOLS = "01+-rl";
    private static final double[][] VECTORS = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};

    /** 0 if it suits any number. */
    private final int qubits;

    private final @Nullable Tableau toProduct;

    /** The qubits past its end are zero. */
    private final double[][] bloch;

    private State(int qubits, @Nullable Tableau toProduct, double[][] bloch) {
        this.qubits = qubits;
        this.toProduct = toProduct;
        this.bloch = bloch;
    }

    /** {@return the state in which every qubit is 0, for any number of them} */
    public static State zero() {
        return ZERO;
    }

    /**
     * {@return a product of the eigenstates of Z ({@code 0}, {@code 1}), X ({@code +}, {@code -}) and Y ({@code r}, {@code l})}
     *
     * @param label a symbol for each qubit, with qubit 0 leftmost
     * @throws IllegalArgumentException if it has another symbol, none, or more than 1,024
     */
    public static State of(String label) {
        double[][] bloch = new double[Keys.requireQubits(label.length())][];
        for (int qubit = 0; qubit < bloch.length; qubit++) {
            int index = SYMBOLS.indexOf(label.charAt(qubit));
            if (index < 0) {
                throw new IllegalArgumentException(
                        "The state of qubit " + qubit + " is not one of 0, 1, +, -, r and l");
            }
            bloch[qubit] = VECTORS[index];
        }
        return new State(bloch.length, null, bloch);
    }

    /**
     * {@return any product state, pure or mixed}
     *
     * @param bloch for each qubit, the expectation values of X, Y and Z
     * @throws IllegalArgumentException if a vector is longer than 1 or has not three elements, or there are none or more than 1,024
     */
    public static State product(double[]... bloch) {
        double[][] copy = new double[Keys.requireQubits(bloch.length)][];
        for (int qubit = 0; qubit < copy.length; qubit++) {
            double[] v = bloch[qubit].clone();
            boolean valid = v.length == 3 && v[0] * v[0] + v[1] * v[1] + v[2] * v[2] <= 1 + 1e-7;
            if (!valid) {
                throw new IllegalArgumentException(Arrays.toString(v) + " for qubit " + qubit + " is no Bloch vector");
            }
            copy[qubit] = v;
        }
        return new State(copy.length, null, copy);
    }

    /**
     * {@return the stabilizer state that a circuit makes of the zero state}
     *
     * @param cliffords a circuit of Clifford gates alone
     * @throws IllegalArgumentException if it has another gate
     */
    public static State preparedBy(Circuit cliffords) {
        Tableau tableau = Tableau.identity(Keys.length(cliffords.qubits()));
        for (int k = 0; k < cliffords.size(); k++) {
            Gate gate = cliffords.gate(k);
            if (!gate.isClifford()) throw new IllegalArgumentException("Gate " + k + " is not a Clifford");
            gate.prependInverse(tableau, false);
        }
        return new State(cliffords.qubits(), tableau, ZERO.bloch);
    }

    /**
     * {@return the state that each generator leaves as it is}
     *
     * @param generators one {@linkplain PauliString#parse label} for each qubit, with or without a sign, such as {@code -Z0 Z1}
     * @throws IllegalArgumentException if they are not as described, do not commute, or are not independent
     */
    public static State stabilizedBy(String... generators) {
        int qubits = Keys.requireQubits(generators.length);
        List<Signed> signed = new ArrayList<>();
        for (String generator : generators) {
            Terms terms = PauliSum.parse(qubits, generator).terms(qubits);
            if (terms.size() != 1 || Math.abs(terms.value(0)) != 1) {
                throw new IllegalArgumentException("The generator " + signed.size() + " is not one string with a sign");
            }
            signed.add(new Signed(terms.key(0), terms.value(0) < 0));
        }
        return new State(qubits, Stabilizers.toZeroState(signed), ZERO.bloch);
    }

    /** The map after which a string has its value in the product state of {@link #means}. */
    Tableau tableau(int count) {
        requireQubits(count);
        return toProduct == null ? Tableau.identity(Keys.length(count)) : toProduct;
    }

    /** As {@link ProductState} takes them. */
    long[] means(int count) {
        long[] means = new long[Keys.factor(count, 0)];
        for (int qubit = 0; qubit < count; qubit++) {
            double[] vector = qubit < bloch.length ? bloch[qubit] : VECTORS[0];
            means[Keys.factor(qubit, Keys.X)] = Double.doubleToRawLongBits(vector[0]);
            means[Keys.factor(qubit, Keys.Y)] = Double.doubleToRawLongBits(vector[1]);
            means[Keys.factor(qubit, Keys.Z)] = Double.doubleToRawLongBits(vector[2]);
        }
        return means;
    }

    void requireQubits(int count) {
        if (qubits != 0 && qubits != count) {
            throw new IllegalArgumentException("The state has " + qubits + " qubits, and the sum has " + count);
        }
    }
}
