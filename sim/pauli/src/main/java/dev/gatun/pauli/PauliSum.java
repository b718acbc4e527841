package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.algebra.ProductState;
import dev.gatun.pauli.algebra.Signed;
import dev.gatun.pauli.algebra.Tableau;
import dev.gatun.pauli.algebra.Terms;
import dev.gatun.pauli.text.Source;
import dev.gatun.pauli.text.SumParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A real combination of different Pauli strings on a fixed number of qubits, in the Java heap. No coefficient is zero. The order of its
 * terms follows from their strings alone.
 */
public final class PauliSum {
    private static final int TERMS_SHOWN = 100;

    private final int qubits;
    private final Terms terms;

    /** Takes the list for its own. */
    PauliSum(int qubits, Terms terms) {
        terms.canonicalise();
        for (int k = 0; k < terms.size(); k++) requireFinite(terms.value(k));
        this.qubits = qubits;
        this.terms = terms;
    }

    /**
     * {@return a builder that starts with no terms}
     *
     * @param qubits from 1 to 1,024
     * @throws IllegalArgumentException if the number is out of range
     */
    public static Builder builder(int qubits) {
        return new Builder(Keys.requireQubits(qubits));
    }

    /**
     * Reads text such as {@code 0.5*Z0 Z1 - X3 + 2}. A term is a coefficient, a {@linkplain PauliString#parse label}, or both. A dense
     * label has a letter for every qubit. Terms may stand on lines of their own, and {@code #} starts a comment.
     *
     * @param qubits from 1 to 1,024
     * @param text the terms
     * @return their sum
     * @throws PauliFormatException if the text is no sum on so many qubits
     * @throws IllegalArgumentException if the number is out of range
     */
    public static PauliSum parse(int qubits, String text) {
        return Texts.read(() -> new PauliSum(qubits, SumParser.sum(Keys.requireQubits(qubits), new Source("", text))));
    }

    /**
     * Reads a text file as {@link #parse} does, or a file that {@link #save} wrote.
     *
     * @param qubits from 1 to 1,024; a saved sum must have just as many
     * @param file the file
     * @return the sum
     * @throws IOException if the file cannot be read
     * @throws PauliFormatException if it holds no sum on so many qubits
     * @throws IllegalArgumentException if the number is out of range
     */
    public static PauliSum read(int qubits, Path file) throws IOException {
        if (!SumFile.isOne(file)) {
            return Texts.read(file, source -> new PauliSum(qubits, SumParser.sum(Keys.requireQubits(qubits), source)));
        }
        PauliSum saved = load(file);
        if (saved.qubits != qubits) {
            throw new PauliFormatException(file, "the sum has " + saved.qubits + " qubits, not " + qubits);
        }
        return saved;
    }

    /**
     * Reads a file that {@link #save} wrote.
     *
     * @param file the file
     * @return the sum
     * @throws IOException if the file cannot be read
     * @throws PauliFormatException if it is no such file, is damaged, or is from a later release
     */
    public static PauliSum load(Path file) throws IOException {
        return SumFile.read(file);
    }

    /**
     * Writes every bit of this sum to a file. What the file held stays until the new content is whole.
     *
     * @param file the file
     * @throws IOException if it cannot be written
     */
    public void save(Path file) throws IOException {
        SumFile.write(this, file);
    }

    /** {@return the number of qubits} */
    public int qubits() {
        return qubits;
    }

    /** {@return the number of terms} */
    public int size() {
        return terms.size();
    }

    /**
     * {@return the coefficient of a string, or 0 if this sum lacks it}
     *
     * @param string any string
     */
    public double coefficient(PauliString string) {
        int index = string.fits(qubits) ? Terms.search(at -> terms.keys()[at], size(), string.key(qubits)) : -1;
        return index < 0 ? 0 : terms.value(index);
    }

    /**
     * Visits each term.
     *
     * @param action takes a string and its coefficient
     */
    public void forEach(ObjDoubleConsumer<PauliString> action) {
        for (int k = 0; k < size(); k++) action.accept(PauliString.of(terms.key(k)), terms.value(k));
    }

    /** {@return the root of the sum of the squared coefficients} */
    public double norm() {
        return Total.of(Arrays.copyOf(terms.values(), size())).rootOfSquares();
    }

    /**
     * {@return the sum of the products of the coefficients of equal strings, which is Tr(AB) / 2<sup>n</sup>}
     *
     * @param other a sum on as many qubits
     * @throws IllegalArgumentException if it has another number
     */
    public double overlap(PauliSum other) {
        Terms others = other.terms(qubits);
        double[] products = new double[size()];
        for (int k = 0, j = 0; k < size() && j < others.size(); ) {
            int order = terms.compare(k, others, j);
            if (order == 0) products[k] = terms.value(k) * others.value(j);
            k += order <= 0 ? 1 : 0;
            j += order >= 0 ? 1 : 0;
        }
        return Total.of(products).sum();
    }

    /**
     * {@return this observable's expectation value}
     *
     * @param state a state of as many qubits
     * @throws IllegalArgumentException if it has another number
     */
    public double expectation(State state) {
        Tableau tableau = state.tableau(qubits);
        long[] means = state.means(qubits);
        double[] values = new double[size()];
        Arrays.parallelSetAll(values, k -> {
            Signed image = tableau.map(terms.key(k));
            return (image.negative() ? -terms.value(k) : terms.value(k))
                    * ProductState.value(at -> means[at], image.key());
        });
        return Total.of(values).sum();
    }

    /**
     * {@return the sum of this and another}
     *
     * @param other a sum on as many qubits
     * @throws IllegalArgumentException if it has another number, or a coefficient overflows
     */
    public PauliSum plus(PauliSum other) {
        Terms both = new Terms(terms.length(), (long) size() + other.size());
        both.addAll(terms);
        both.addAll(other.terms(qubits));
        return new PauliSum(qubits, both);
    }

    /**
     * {@return this sum with every coefficient scaled}
     *
     * @param factor the scale
     * @throws IllegalArgumentException if a coefficient is then not finite
     */
    public PauliSum times(double factor) {
        Terms scaled = new Terms(terms.length(), size());
        for (int k = 0; k < size(); k++) scaled.add(terms.keys(), k * terms.length(), factor * terms.value(k));
        return new PauliSum(qubits, scaled);
    }

    /** Two sums are equal if they have as many qubits and exactly the same terms. */
    @Override
    public boolean equals(@Nullable Object other) {
        int words = size() * terms.length();
        return other instanceof PauliSum that
                && qubits == that.qubits
                && Arrays.equals(terms.values(), 0, size(), that.terms.values(), 0, that.size())
                && Arrays.equals(terms.keys(), 0, words, that.terms.keys(), 0, words);
    }

    @Override
    public int hashCode() {
        int hash = qubits;
        for (int k = 0; k < size(); k++) hash = 31 * hash + Keys.hash(terms.key(k)) + Double.hashCode(terms.value(k));
        return hash;
    }

    /** {@return text that {@link #parse} reads back, if there are at most 100 terms; else those, and the number of the rest} */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(size() == 0 ? "0" : "");
        for (int k = 0; k < Math.min(size(), TERMS_SHOWN); k++) {
            double value = terms.value(k);
            text.append(k == 0 ? (value < 0 ? "-" : "") : value < 0 ? " - " : " + ");
            text.append(Math.abs(value)).append('*').append(PauliString.of(terms.key(k)));
        }
        return size() > TERMS_SHOWN ? text + " and " + (size() - TERMS_SHOWN) + " more terms" : text.toString();
    }

    /** The terms themselves, for a caller that expects so many qubits. */
    Terms terms(int expected) {
        if (expected != qubits)
            throw new IllegalArgumentException("The sum has " + qubits + " qubits, not " + expected);
        return terms;
    }

    private static double requireFinite(double coefficient) {
        if (!Double.isFinite(coefficient)) {
            throw new IllegalArgumentException("A coefficient must be finite, not " + coefficient);
        }
        return coefficient;
    }

    /** Collects terms. Those with equal strings are added. */
    public static final class Builder {
        private final int qubits;
        private final Terms terms;

        private Builder(int qubits) {
            this.qubits = qubits;
            this.terms = new Terms(Keys.length(qubits), 0);
        }

        /**
         * Adds a term.
         *
         * @param coefficient a finite number
         * @param string a string within the sum's qubits
         * @return this builder
         * @throws IllegalArgumentException if they are not as described
         */
        public Builder add(double coefficient, PauliString string) {
            terms.add(string.key(qubits), requireFinite(coefficient));
            return this;
        }

        /**
         * Adds a term by its {@linkplain PauliString#parse label}.
         *
         * @param coefficient a finite number
         * @param label that of a string within the sum's qubits
         * @return this builder
         * @throws IllegalArgumentException if they are not as described
         */
        public Builder add(double coefficient, String label) {
            return add(coefficient, PauliString.parse(label));
        }

        /** {@return the sum of the terms so far} */
        public PauliSum build() {
            Terms copy = new Terms(terms.length(), terms.size());
            copy.addAll(terms);
            return new PauliSum(qubits, copy);
        }
    }
}
