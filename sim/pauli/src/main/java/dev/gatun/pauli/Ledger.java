package dev.gatun.pauli;

import dev.gatun.pauli.algebra.ExactSum;
import dev.gatun.pauli.store.Outcome;
import dev.gatun.pauli.store.Window;
import java.util.Arrays;
import java.util.List;

/** Counts the gates that one partition commits, and after each plan makes those counts into the progress of the whole sum. */
final class Ledger {
    private static final int STOPS = 0;
    private static final int SIZE = 1;
    private static final int DROPPED = 2;
    private static final int AFTER_TASKS = DROPPED + ExactSum.LIMBS;

    private final Partition partition;
    private final int gates;
    private final long[] entries = new long[AFTER_TASKS + Window.MOST_PROBES + 1];
    private int size = AFTER_TASKS;
    private int applied;
    private long terms;
    private long peak;
    private long fullest;
    private double dropped;
    private int exponent;

    Ledger(Partition partition, Progress from) {
        this.partition = partition;
        gates = from.gates();
        applied = from.gatesApplied();
        terms = from.terms();
        peak = from.peakTerms();
        dropped = from.droppedNorm();
    }

    /** Sets the power of two by which dropped coefficients were divided. */
    void scale(int droppedExponent) {
        exponent = droppedExponent;
    }

    /** So many gates are applied. */
    void reach(int gate) {
        applied = Math.clamp(gate, applied, gates);
    }

    void commit(Planner.Task task, List<Outcome> outcomes) {
        PartitionStatistics statistics = partition.statistics();
        for (Outcome outcome : outcomes) {
            partition.store().commit(outcome);
            statistics.termsTouched += outcome.hits();
            if (task.remote() != 0) statistics.remoteTermsTouched += outcome.hits();
            for (int k = 0; k < ExactSum.LIMBS; k++) entries[DROPPED + k] += outcome.limbs()[k];
        }
        entries[size++] = partition.store().size();
        statistics.peakTerms = Math.max(statistics.peakTerms, partition.store().size());
        if (task.remote() != 0) statistics.remoteGates++;
        else if (task.step() != null) statistics.localGates++;
        reach(task.gate() + 1);
    }

    /** Returns whether any partition wants to stop. */
    boolean agree(boolean stops) {
        entries[STOPS] = stops ? 1 : 0;
        long[][] parts = partition.team().agree(close());
        enter(parts);
        return Team.most(parts, STOPS) != 0;
    }

    /** The most terms that any partition had at the last agreement. */
    long fullest() {
        return fullest;
    }

    /** A single partition needs no agreement, so its progress is always up to date. */
    Progress progress() {
        if (partition.team().size() == 1) enter(new long[][] {close()});
        return new Progress(applied, gates, terms, peak, dropped);
    }

    private long[] close() {
        entries[SIZE] = partition.store().size();
        long[] closed = Arrays.copyOf(entries, size);
        Arrays.fill(entries, 0);
        size = AFTER_TASKS;
        return closed;
    }

    private void enter(long[][] parts) {
        long[] sums = Team.sums(parts);
        terms = sums[SIZE];
        fullest = Team.most(parts, SIZE);
        for (int k = AFTER_TASKS; k < sums.length; k++) peak = Math.max(peak, sums[k]);
        dropped = StrictMath.hypot(dropped, Math.scalb(Math.sqrt(ExactSum.total(parts, DROPPED)), exponent));
    }
}
