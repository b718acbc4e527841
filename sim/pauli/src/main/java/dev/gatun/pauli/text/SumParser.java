package dev.gatun.pauli.text;

import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.algebra.Terms;
import java.util.Arrays;
import java.util.BitSet;

/** Reads a sum such as {@code 0.5*Z0 Z1 - X3}. A line's end also ends a term. */
public final class SumParser {
    private final Source source;
    private final int qubits;
    private final boolean wholeLabels;
    private int at;
    private double magnitudes;

    private SumParser(Source source, int qubits, boolean wholeLabels) {
        this.source = source;
        this.qubits = qubits;
        this.wholeLabels = wholeLabels;
    }

    public static Terms sum(int qubits, Source source) {
        SumParser parser = new SumParser(source, qubits, true);
        Terms terms = new Terms(Keys.length(qubits), 0);
        parser.skipLines();
        do {
            parser.term(terms);
            parser.skipLines();
        } while (!parser.isAtEnd());
        return terms;
    }

    /** The factors of one label. */
    public static int[] string(String label) {
        SumParser parser = new SumParser(new Source("", label), Keys.MOST_QUBITS, false);
        parser.skipLines();
        if (!parser.isAtLetter()) throw parser.expected("a Pauli string, such as X0 Z3 or XIIZ");
        long[] key = parser.label();
        parser.skipLines();
        if (!parser.isAtEnd()) throw parser.expected("I, X, Y or Z");
        return Keys.factors(key);
    }

    private void term(Terms terms) {
        double coefficient = 1;
        for (; isAtSign(); skipLines()) coefficient *= source.at(at++) == '+' ? 1 : -1;
        int start = at;
        at = source.numberEnd(start);
        if (at > start) {
            coefficient *= source.number(start, at);
            magnitudes += Math.abs(coefficient);
            if (Double.isInfinite(magnitudes)) throw source.refuse(start, "the coefficient is too large");
            skipJoint();
        } else if (!isAtLetter()) {
            throw expected("a coefficient or a Pauli string, such as 0.5*Z0 Z1");
        }
        terms.add(isAtLetter() ? label() : new long[Keys.length(qubits)], coefficient);
        if (!isAtSign() && at < source.lineEnd(at) && source.at(at) != '#')
            throw expected("+, - or one of I, X, Y and Z with a qubit");
    }

    private long[] label() {
        int start = at;
        while (isAtLetter()) at++;
        if (numberStart() < 0) return dense(start);
        at = start;
        int[] factors = new int[qubits];
        BitSet seen = new BitSet();
        while (isAtLetter()) {
            int place = at;
            int letter = Keys.LETTERS.indexOf(source.at(at++));
            int from = numberStart();
            if (from < 0) throw expected("the number of a qubit");
            at = source.digitsEnd(from);
            double qubit = source.number(from, at);
            if (qubit >= qubits) {
                throw source.refuse(
                        place,
                        Source.quote(source.text().substring(place, at)) + " is past the last qubit, which is "
                                + (qubits - 1));
            }
            if (seen.get((int) qubit)) throw source.refuse(place, "qubit " + (int) qubit + " is in this term twice");
            seen.set((int) qubit);
            factors[(int) qubit] = Keys.factor((int) qubit, letter);
            skipJoint();
        }
        return Keys.of(Keys.length(qubits), factors);
    }

    /** A lone I is the identity on any number of qubits. */
    private long[] dense(int start) {
        int[] factors = new int[at - start];
        boolean fits = wholeLabels ? factors.length == qubits : factors.length <= qubits;
        if (!fits && !(factors.length == 1 && source.at(start) == 'I')) {
            throw source.refuse(
                    start,
                    Source.quote(source.text().substring(start, at)) + " has " + factors.length + " of " + qubits
                            + " letters. Give one for each qubit, or number them as in Z0 Z1.");
        }
        Arrays.setAll(factors, qubit -> Keys.factor(qubit, Keys.LETTERS.indexOf(source.at(start + qubit))));
        skipSpaces();
        return Keys.of(Keys.length(qubits), factors);
    }

    /** Where the digits after a letter start, as in Z3 or Z_3; or -1. */
    private int numberStart() {
        int from = source.at(at) == '_' ? at + 1 : at;
        return Source.isDigit(source.at(from)) ? from : -1;
    }

    private void skipJoint() {
        skipSpaces();
        if (source.at(at) != '*') return;
        at++;
        skipLines();
        if (!isAtLetter()) throw expected("I, X, Y or Z");
    }

    private void skipSpaces() {
        while (Source.isSpace(source.at(at)) && source.at(at) != '\n' && source.at(at) != '\r') at++;
    }

    private void skipLines() {
        while (Source.isSpace(source.at(at)) || source.at(at) == '#')
            at = source.at(at) == '#' ? source.lineEnd(at) : at + 1;
    }

    private boolean isAtLetter() {
        return Keys.LETTERS.indexOf(source.at(at)) >= 0;
    }

    private boolean isAtSign() {
        return "+-\u2212".indexOf(source.at(at)) >= 0;
    }

    private boolean isAtEnd() {
        return at == source.text().length();
    }

    private Source.Refusal expected(String what) {
        String found = isAtEnd()
                ? "the end"
                : Source.quote(Character.toString(source.text().codePointAt(at)));
        return source.refuse(at, "expected " + what + ", but found " + found);
    }
}
