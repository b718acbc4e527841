package dev.gatun.rtl;

import dev.gatun.rtl.batch.Operators;
import dev.gatun.rtl.batch.Piece;
import dev.gatun.rtl.batch.Verdicts;
import dev.gatun.rtl.graph.Word;
import dev.gatun.rtl.model.Model;
import dev.gatun.rtl.netlist.Netlist;
import dev.gatun.rtl.run.Effect;
import dev.gatun.rtl.run.Limbs;
import dev.gatun.rtl.run.Planes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How each instance of a {@link Batch} has ended. An instance that it lacks is an {@link IndexOutOfBoundsException}. */
public final class BatchResult {
    /** Why an instance has ended. Of several reasons in one cycle, the last here counts. */
    public enum Status {
        /** It has run all its cycles. */
        COMPLETED,
        /** Its {@linkplain Batch#stopOn signal} got its value. */
        STOPPED,
        /** An assertion has failed. */
        FAILED,
        /** A loop of logic does not settle. Its outputs mean nothing. */
        UNSETTLED
    }

    private record Column(int firstLimb, int width) {}

    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final List<String> assertions = new ArrayList<>();
    private final int[] verdicts;
    private final long[] cycles;

    /** For each limb of the outputs, every instance's. */
    private final long[][] limbs;

    BatchResult(int instances, Map<String, Netlist.Wire> outputs, List<Model.Assertion> checked) {
        int count = 0;
        for (Netlist.Wire wire : outputs.values()) {
            columns.put(wire.name(), new Column(count, wire.bits().length));
            count += Word.limbCount(wire.bits().length);
        }
        for (Model.Assertion assertion : checked) assertions.add(Effect.failure(assertion.name(), assertion.place()));
        verdicts = new int[instances];
        cycles = new long[instances];
        limbs = new long[count][instances];
    }

    /** {@return the number of instances} */
    public int size() {
        return verdicts.length;
    }

    /** {@return the names of the signals that were read} */
    public List<String> outputs() {
        return List.copyOf(columns.keySet());
    }

    /**
     * {@return why an instance has ended}
     *
     * @param instance from 0
     */
    public Status status(int instance) {
        return switch (verdicts[instance]) {
            case Verdicts.COMPLETED -> Status.COMPLETED;
            case Verdicts.STOPPED -> Status.STOPPED;
            case Verdicts.UNSETTLED -> Status.UNSETTLED;
            default -> Status.FAILED;
        };
    }

    /**
     * {@return the instances that have ended for a reason, in order}
     *
     * @param status the reason
     */
    public int[] withStatus(Status status) {
        return IntStream.range(0, size())
                .filter(instance -> status(instance) == status)
                .toArray();
    }

    /**
     * {@return how many cycles an instance has run, as {@link Simulator#cycles} counts them}
     *
     * @param instance from 0
     */
    public long cycles(int instance) {
        return cycles[instance];
    }

    /**
     * {@return the place and the name of the assertion that an instance has failed, if it has} A replay's has the time and the message too.
     *
     * @param instance from 0
     */
    public Optional<String> failure(int instance) {
        return status(instance) == Status.FAILED
                ? Optional.of(assertions.get(verdicts[instance] - Verdicts.FAILED))
                : Optional.empty();
    }

    /**
     * {@return a signal's bits at an instance's end, with zeros above them}
     *
     * @param instance from 0
     * @param output one of {@link #outputs}
     * @throws IllegalArgumentException if it is not, or has more than 64 bits
     */
    public long get(int instance, String output) {
        Column column = column(output);
        if (column.width() > Long.SIZE)
            throw new IllegalArgumentException(output + " has " + column.width() + " bits; use getBig");
        return limbs[column.firstLimb()][instance];
    }

    /**
     * {@return a signal's bits at an instance's end, as an unsigned number}
     *
     * @param instance from 0
     * @param output one of {@link #outputs}
     * @throws IllegalArgumentException if it is not
     */
    public BigInteger getBig(int instance, String output) {
        Column column = column(output);
        long[] own = new long[Word.limbCount(column.width())];
        Arrays.setAll(own, limb -> limbs[column.firstLimb() + limb][instance]);
        return Limbs.toNumber(own);
    }

    /** {@return how many instances have each status} */
    @Override
    public String toString() {
        return Arrays.stream(Status.values())
                .map(status -> withStatus(status).length + " " + status.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
    }

    void enter(int first, Piece.Results piece) {
        int count = piece.verdicts().length;
        System.arraycopy(piece.verdicts(), 0, verdicts, first, count);
        System.arraycopy(piece.cycles(), 0, cycles, first, count);
        for (int limb = 0; limb < limbs.length; limb++) {
            for (int k = 0; k < count; k++) {
                limbs[limb][first + k] = Operators.join(
                        piece.outputs()[2 * limb * count + k], piece.outputs()[(2 * limb + 1) * count + k]);
            }
        }
    }

    /** Runs an instance in a simulator, as this result's only one. */
    void enterReplay(Simulator simulator, Stimuli stimuli, int instance, @Nullable Signal stop, BigInteger value) {
        verdicts[0] = Verdicts.COMPLETED;
        try {
            for (long limit = stimuli.cycles(instance); cycles[0] < limit && verdicts[0] == Verdicts.COMPLETED; ) {
                if (Thread.currentThread().isInterrupted())
                    throw new CancellationException("The replay was interrupted");
                stimuli.feed(instance, cycles[0], simulator);
                if (stimuli.hasClock()) simulator.settle();
                cycles[0]++;
                if (stimuli.hasClock()) simulator.step();
                else simulator.settle();
                if (stop != null && stop.getBig().equals(value.and(Planes.ones(stop.width()))))
                    verdicts[0] = Verdicts.STOPPED;
            }
        } catch (SimulationException e) {
            enterFailure(e);
            if (stimuli.hasClock()) cycles[0] = simulator.cycles();
        }
        if (verdicts[0] == Verdicts.UNSETTLED) return;
        columns.forEach((name, column) -> {
            long[] own = Limbs.of(simulator.signal(name).getBig(), column.width(), name);
            for (int limb = 0; limb < own.length; limb++) limbs[column.firstLimb() + limb][0] = own[limb];
        });
    }

    void enterFailure(SimulationException failure) {
        verdicts[0] = failure.kind() == SimulationException.Kind.ASSERTION ? Verdicts.FAILED : Verdicts.UNSETTLED;
        assertions.addFirst(String.valueOf(failure.getMessage()));
    }

    private Column column(String output) {
        Column column = columns.get(output);
        if (column == null)
            throw new IllegalArgumentException(
                    "The batch has not read " + output + ", only " + String.join(", ", outputs()));
        return column;
    }
}
