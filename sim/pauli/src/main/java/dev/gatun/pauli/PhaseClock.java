package dev.gatun.pauli;

import dev.gatun.pauli.store.Launches;

/** Gives each moment of a propagation to one phase. */
final class PhaseClock {
    /** Is called as each phase starts. Tests throw from it. */
    interface Probe {
        void before(int rank, Phase phase);
    }

    private final int rank;
    private final PartitionStatistics statistics;
    private final Launches launches;
    private final PropagationOptions options;
    private Phase phase = Phase.PLAN;
    private long since = System.nanoTime();

    PhaseClock(Partition partition, PropagationOptions options) {
        this.rank = partition.team().rank();
        this.statistics = partition.statistics();
        this.launches = partition.store().launches();
        this.options = options;
    }

    void enter(Phase next) {
        if (options.timesPhases()) launches.await();
        stop();
        phase = next;
        statistics.counts.put(next, statistics.count(next) + 1);
        Probe probe = options.probe();
        if (probe != null) probe.before(rank, next);
    }

    void stop() {
        long now = System.nanoTime();
        statistics.nanos.put(phase, statistics.nanos.getOrDefault(phase, 0L) + now - since);
        since = now;
    }
}
