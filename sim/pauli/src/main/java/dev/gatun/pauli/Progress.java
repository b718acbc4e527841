package dev.gatun.pauli;

/** How far a sum has gone through a circuit. Counts are over all partitions. */
public final class Progress {
    private final int gatesApplied;
    private final int gates;
    private final long terms;
    private final long peakTerms;
    private final double droppedNorm;

    Progress(int gatesApplied, int gates, long terms, long peakTerms, double droppedNorm) {
        this.gatesApplied = gatesApplied;
        this.gates = gates;
        this.terms = terms;
        this.peakTerms = peakTerms;
        this.droppedNorm = droppedNorm;
    }

    /** {@return how many gates are done; going backwards, those are the circuit's last} */
    public int gatesApplied() {
        return gatesApplied;
    }

    /** {@return how many gates the circuit has} */
    public int gates() {
        return gates;
    }

    /** {@return the number of terms now} */
    public long terms() {
        return terms;
    }

    /** {@return the most terms that were left after any gate's truncation} */
    public long peakTerms() {
        return peakTerms;
    }

    /**
     * {@return the root of the sum of the squares of all coefficients that were dropped} Without noise or a collapse, its square is what the
     * sum's squared norm has lost. It is no bound on the error of an expectation value.
     */
    public double droppedNorm() {
        return droppedNorm;
    }

    /** {@return all five numbers, for people to read} */
    @Override
    public String toString() {
        return gatesApplied + " of " + gates + " gates, " + terms + " terms (" + peakTerms
                + " at the peak), dropped norm " + droppedNorm;
    }
}
