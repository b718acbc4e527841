package dev.gatun.pauli;

/** An expectation value, and the propagation that led to it. */
public final class Estimate {
    private final double value;
    private final Progress propagation;

    Estimate(double value, Progress propagation) {
        this.value = value;
        this.propagation = propagation;
    }

    /** {@return the expectation value} */
    public double value() {
        return value;
    }

    /** {@return the counts of terms and the dropped norm, after the last gate} */
    public Progress propagation() {
        return propagation;
    }

    /** {@return both, for people to read} */
    @Override
    public String toString() {
        return value + " after " + propagation;
    }
}
