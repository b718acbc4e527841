package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.store.Memory;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How one call propagates. Each {@code with} method returns a changed copy. */
public final class PropagationOptions {
    private static final PropagationOptions DEFAULTS = new PropagationOptions();

    // Set only on a new copy.
    private Truncation truncation = Truncation.none();
    private long memoryLimit = Memory.USUAL_LIMIT;
    private @Nullable Path checkpointFolder;
    private int checkpointInterval = Integer.MAX_VALUE;
    private boolean timesPhases;
    private @Nullable Consumer<? super Progress> progress;
    private @Nullable Consumer<? super String> warnings;
    private PhaseClock.@Nullable Probe probe;

    private PropagationOptions() {}

    /** {@return options with no truncation, no checkpoints and no reports of progress} */
    public static PropagationOptions defaults() {
        return DEFAULTS;
    }

    /**
     * {@return the defaults with a truncation}
     *
     * @param policy what to keep after each gate
     */
    public static PropagationOptions of(Truncation policy) {
        return DEFAULTS.withTruncation(policy);
    }

    /**
     * {@return these options with another truncation}
     *
     * @param policy what to keep after each gate
     */
    public PropagationOptions withTruncation(Truncation policy) {
        PropagationOptions copy = copy();
        copy.truncation = Objects.requireNonNull(policy, "policy");
        return copy;
    }

    /**
     * {@return these options with a limit on each partition's device memory} Needing more is running out of memory. By default a GPU's partitions have
     * no limit. Those on a machine's {@code cpu} or {@code jvm} share out four fifths of its memory, since Linux would kill the process sooner than
     * refuse it more.
     *
     * @param bytes positive
     * @throws IllegalArgumentException if it is not
     */
    public PropagationOptions withMemoryLimit(long bytes) {
        if (bytes < 1) throw new IllegalArgumentException("A limit of memory must be positive, not " + bytes);
        PropagationOptions copy = copy();
        copy.memoryLimit = bytes;
        return copy;
    }

    /**
     * {@return these options, waiting for the device after each phase or not} Waiting is slower, but puts each kernel's time in its own
     * {@link Phase}. Otherwise most of it counts as {@link Phase#WAIT}.
     *
     * @param timed whether to wait
     */
    public PropagationOptions withTimedPhases(boolean timed) {
        PropagationOptions copy = copy();
        copy.timesPhases = timed;
        return copy;
    }

    /**
     * {@return these options with a listener to the progress} It is called on the caller's thread, after every few dozen gates and after the
     * last. If it throws, the call stops as for an interrupt. It must not use the sum.
     *
     * @param listener the listener
     */
    public PropagationOptions withProgress(Consumer<? super Progress> listener) {
        PropagationOptions copy = copy();
        copy.progress = Objects.requireNonNull(listener, "listener");
        return copy;
    }

    /**
     * {@return these options with another place for warnings, such as that every term was dropped} By default they go to the {@link
     * System.Logger} named {@code dev.gatun}.
     *
     * @param listener takes each warning
     */
    public PropagationOptions withWarnings(Consumer<? super String> listener) {
        PropagationOptions copy = copy();
        copy.warnings = Objects.requireNonNull(listener, "listener");
        return copy;
    }

    /**
     * {@return these options, with a checkpoint after every so many gates} Each replaces the one before it in the folder, once every partition's
     * part of it is whole. {@link ResidentSum#restore} reads it.
     *
     * @param folder one that all ranks see; it is made if it does not exist
     * @param interval at least 1
     * @throws IllegalArgumentException if it is less
     */
    public PropagationOptions withCheckpoints(Path folder, int interval) {
        if (interval < 1)
            throw new IllegalArgumentException("Checkpoints must be at least 1 gate apart, not " + interval);
        PropagationOptions copy = copy();
        copy.checkpointFolder = Objects.requireNonNull(folder, "folder");
        copy.checkpointInterval = interval;
        return copy;
    }

    PropagationOptions withProbe(PhaseClock.Probe before) {
        PropagationOptions copy = copy();
        copy.probe = before;
        return copy;
    }

    Truncation truncation() {
        return truncation;
    }

    long memoryLimit() {
        return memoryLimit;
    }

    @Nullable
    Path checkpointFolder() {
        return checkpointFolder;
    }

    int checkpointInterval() {
        return checkpointInterval;
    }

    /** Of what all ranks must have alike. */
    long fingerprint() {
        return Keys.scramble(
                truncation.toString().chars().asLongStream().toArray(),
                checkpointFolder == null ? 0 : checkpointInterval);
    }

    boolean timesPhases() {
        return timesPhases;
    }

    PhaseClock.@Nullable Probe probe() {
        return probe;
    }

    void report(Progress step) {
        if (progress != null) progress.accept(step);
    }

    void warn(String warning) {
        if (warnings != null) warnings.accept(warning);
        else System.getLogger("dev.gatun").log(System.Logger.Level.WARNING, warning);
    }

    private PropagationOptions copy() {
        PropagationOptions copy = new PropagationOptions();
        copy.truncation = truncation;
        copy.memoryLimit = memoryLimit;
        copy.timesPhases = timesPhases;
        copy.progress = progress;
        copy.warnings = warnings;
        copy.probe = probe;
        copy.checkpointFolder = checkpointFolder;
        copy.checkpointInterval = checkpointInterval;
        return copy;
    }
}
