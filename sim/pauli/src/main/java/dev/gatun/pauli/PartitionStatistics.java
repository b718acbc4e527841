package dev.gatun.pauli;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** What one partition has done since its statistics were last drained, and what it holds. */
public final class PartitionStatistics {
    // Written only before this is handed out.
    final Map<Phase, Long> counts = new EnumMap<>(Phase.class);
    final Map<Phase, Long> nanos = new EnumMap<>(Phase.class);
    int rank;
    String device = "";
    long terms;
    long peakTerms;
    long peakBytes;
    long localGates;
    long remoteGates;
    long termsTouched;
    long remoteTermsTouched;
    long bytesSent;

    PartitionStatistics() {}

    /** {@return the partition's number} */
    public int rank() {
        return rank;
    }

    /** {@return the name of its device} */
    public String device() {
        return device;
    }

    /** {@return the terms that it holds} */
    public long terms() {
        return terms;
    }

    /** {@return the most terms that it held after any gate} */
    public long peakTerms() {
        return peakTerms;
    }

    /** {@return the most device memory that it had at any moment, while growing too} */
    public long peakBytes() {
        return peakBytes;
    }

    /** {@return the gates that it ran alone} Absorbed Cliffords and gates outside the light cone are not run. */
    public long localGates() {
        return localGates;
    }

    /** {@return the gates that it ran with other partitions} */
    public long remoteGates() {
        return remoteGates;
    }

    /** {@return the terms that gates touched, summed over the gates} */
    public long termsTouched() {
        return termsTouched;
    }

    /** {@return those of them that remote gates touched} */
    public long remoteTermsTouched() {
        return remoteTermsTouched;
    }

    /** {@return the bytes of terms that it sent to other partitions} */
    public long bytesSent() {
        return bytesSent;
    }

    /**
     * {@return how often it entered a phase}
     *
     * @param phase the phase
     */
    public long count(Phase phase) {
        return counts.getOrDefault(phase, 0L);
    }

    /**
     * {@return the wall time that it spent in a phase} See {@link PropagationOptions#withTimedPhases}.
     *
     * @param phase the phase
     */
    public Duration time(Phase phase) {
        return Duration.ofNanos(nanos.getOrDefault(phase, 0L));
    }

    /** {@return two lines for people to read} */
    @Override
    public String toString() {
        StringJoiner phases = new StringJoiner(", ");
        for (Phase phase : Phase.values()) {
            phases.add(String.format(
                    Locale.ROOT,
                    "%s %.3f",
                    phase.name().toLowerCase(Locale.ROOT),
                    time(phase).toNanos() / 1e9));
        }
        return String.format(
                Locale.ROOT,
                "partition %d on %s: at most %,d terms in %,d bytes; %,d local and %,d remote gates touched %,d and %,d terms; %,d bytes sent%n  seconds: %s",
                rank,
                device,
                peakTerms,
                peakBytes,
                localGates,
                remoteGates,
                termsTouched - remoteTermsTouched,
                remoteTermsTouched,
                bytesSent,
                phases);
    }
}
