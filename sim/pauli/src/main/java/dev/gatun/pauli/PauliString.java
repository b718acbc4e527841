package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.text.SumParser;
import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A product of I, X, Y and Z on numbered qubits, with no coefficient. All qubits that it does not name have I. */
public final class PauliString {
    private static final PauliString IDENTITY = new PauliString(new int[0]);

    private final int[] factors;

    private PauliString(int[] factors) {
        this.factors = factors;
    }

    /** {@return the string with I on every qubit} */
    public static PauliString identity() {
        return IDENTITY;
    }

    /**
     * Reads a sparse label such as {@code X0 Z12}, or a dense one such as {@code XIZ}, whose leftmost letter is qubit 0.
     *
     * @param label the label
     * @return the string
     * @throws PauliFormatException if it is neither, names a qubit twice, or names one past 1,023
     */
    public static PauliString parse(String label) {
        return new PauliString(Texts.read(() -> SumParser.string(label)));
    }

    /**
     * {@return the string with each letter on the qubit in the same place}
     *
     * @param letters of {@code IXYZ}
     * @param qubits as many different numbers from 0 to 1,023
     * @throws IllegalArgumentException if they are not as described
     */
    public static PauliString of(String letters, int... qubits) {
        if (letters.length() != qubits.length) {
            throw new IllegalArgumentException(
                    letters + " needs " + letters.length() + " qubits, not " + qubits.length);
        }
        Circuit.requireDistinct(Keys.MOST_QUBITS, qubits);
        int[] factors = new int[qubits.length];
        int count = 0;
        for (int k = 0; k < qubits.length; k++) {
            int letter = Keys.LETTERS.indexOf(letters.charAt(k));
            if (letter < 0) throw new IllegalArgumentException(letters + " has a letter other than I, X, Y and Z");
            if (letter > 0) factors[count++] = Keys.factor(qubits[k], letter);
        }
        Arrays.sort(factors, 0, count);
        return new PauliString(Arrays.copyOf(factors, count));
    }

    static PauliString of(long[] key) {
        return new PauliString(Keys.factors(key));
    }

    /**
     * {@return one of {@code IXYZ}}
     *
     * @param qubit any number
     */
    public char letter(int qubit) {
        for (int factor : factors) {
            if (factor >> 2 == qubit) return Keys.LETTERS.charAt(factor & 3);
        }
        return 'I';
    }

    /** {@return the number of qubits whose letter is not I} */
    public int weight() {
        return factors.length;
    }

    /** {@return the qubits whose letter is not I, in order} */
    public int[] support() {
        return Arrays.stream(factors).map(factor -> factor >> 2).toArray();
    }

    /**
     * {@return whether the two strings commute; if not, they anticommute}
     *
     * @param other the other string
     */
    public boolean commutesWith(PauliString other) {
        return !Keys.anticommute(key(Keys.MOST_QUBITS), other.key(Keys.MOST_QUBITS));
    }

    /**
     * {@return a letter for each qubit, with qubit 0 leftmost} Qiskit's labels are the reverse.
     *
     * @param qubits the number of letters
     * @throws IllegalArgumentException if that leaves out a letter other than I
     */
    public String toDenseLabel(int qubits) {
        char[] label = "I".repeat(qubits).toCharArray();
        for (int factor : factors(qubits)) label[factor >> 2] = Keys.LETTERS.charAt(factor & 3);
        return new String(label);
    }

    /** {@return the sparse label, or {@code I}} */
    @Override
    public String toString() {
        StringJoiner label = new StringJoiner(" ").setEmptyValue("I");
        for (int factor : factors) label.add(Keys.LETTERS.charAt(factor & 3) + String.valueOf(factor >> 2));
        return label.toString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PauliString that && Arrays.equals(factors, that.factors);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(factors);
    }

    boolean fits(int qubits) {
        return factors.length == 0 || factors[factors.length - 1] >> 2 < qubits;
    }

    int[] factors(int qubits) {
        if (!fits(qubits)) throw new IllegalArgumentException(this + " does not fit on " + qubits + " qubits");
        return factors;
    }

    long[] key(int qubits) {
        return Keys.of(Keys.length(qubits), factors(qubits));
    }
}
