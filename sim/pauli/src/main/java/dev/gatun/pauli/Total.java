package dev.gatun.pauli;

import dev.gatun.pauli.algebra.ExactSum;
import dev.gatun.pauli.store.Meter;
import dev.gatun.pauli.store.Outcome;
import dev.gatun.pauli.store.Store;

/**
 * Sums readings, one for each term, to the same bits wherever the terms are. An {@link ExactSum} needs a bound, so a first pass guesses
 * one and finds the largest reading. There is a second pass only if the guess was too low, or wasted too many bits.
 */
abstract class Total {
    private static final int GUESS = 2;
    private static final int MOST_WASTED_BITS = 12;

    static Total of(double[] readings) {
        return new Total() {
            @Override
            long[][] pass(int exponent, boolean squares) {
                double scale = Math.scalb(1.0, -exponent);
                long[] part = new long[1 + ExactSum.LIMBS];
                for (double reading : readings) {
                    part[0] = Math.max(part[0], Double.doubleToRawLongBits(Math.abs(reading)));
                    double scaled = reading * scale;
                    ExactSum one = new ExactSum();
                    one.add(squares ? scaled * scaled : scaled);
                    for (int k = 0; k < ExactSum.LIMBS; k++) part[1 + k] += one.limb(k);
                }
                return new long[][] {part};
            }
        };
    }

    static Total of(Team team, Store store, Meter meter) {
        return new Total() {
            @Override
            long[][] pass(int exponent, boolean squares) {
                Outcome outcome = store.measure(meter, exponent, squares);
                return team.agree(Team.join(outcome.most(), outcome.limbs()));
            }
        };
    }

    /** For each partition: the bits of the largest magnitude, and the limbs of the readings times 2^-exponent, or of their squares. */
    abstract long[][] pass(int exponent, boolean squares);

    final double sum() {
        return total(false);
    }

    final double rootOfSquares() {
        return total(true);
    }

    private double total(boolean squares) {
        int exponent = GUESS;
        long[][] parts = pass(exponent, squares);
        double largest = Double.longBitsToDouble(Team.most(parts, 0));
        if (!Double.isFinite(largest))
            throw new ArithmeticException("A coefficient or a product of two has overflowed");
        int needed = ExactSum.exponentAbove(largest);
        if (largest != 0 && (needed > GUESS || needed < GUESS - MOST_WASTED_BITS / (squares ? 2 : 1))) {
            exponent = needed;
            parts = pass(exponent, squares);
        }
        double total = ExactSum.total(parts, 1);
        return Math.scalb(squares ? Math.sqrt(total) : total, exponent);
    }
}
