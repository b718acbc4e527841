package dev.gatun.runtime.modes;

import dev.gatun.compile.CompileFailure;
import dev.gatun.compile.Statistics;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One collector's counters, which only grow. A writer counts an item as registered, then settled, then whatever comes
 * afterwards, each with release. A reader goes the other way with acquire, so whatever it sees of a later count, it also sees
 * the earlier counts that led there.
 */
public final class Tallies {
    /** The counters, each after those that lead to it. */
    public enum Count {
        KERNEL_REGISTERED,
        KEY_REGISTERED,
        KERNEL_COMPILED,
        KERNEL_LOADED,
        KERNEL_FAILED,
        KERNEL_ABANDONED,
        KEY_MEASURED,
        KEY_FAILED,
        KEY_ABANDONED,
        KERNEL_REFUSED,
        KERNEL_STORED,
        KEY_PERSISTED
    }

    /** For work under no override. It keeps nothing. */
    public static final Tallies NOWHERE = new Tallies(null);

    private static final int MOST_FAILURES = 1000;
    private static final int COUNTS = 12;

    private static final class Handle {
        static final VarHandle COUNTER = MethodHandles.arrayElementVarHandle(long[].class);
    }

    private final long[] counts = new long[COUNTS];
    private final @Nullable Runnable onSettled;
    private final List<CompileFailure> failures = new ArrayList<>();
    private final Set<Runnable> queues = Collections.newSetFromMap(new WeakHashMap<>());

    /** The action runs after each item has settled, on the thread that settled it. Without one, nothing is counted. */
    public Tallies(@Nullable Runnable onSettled) {
        this.onSettled = onSettled;
    }

    /** Counts an item as {@code KERNEL_REGISTERED} or {@code KEY_REGISTERED}. */
    public Item register(Count kind) {
        add(kind);
        return new Item();
    }

    public Statistics snapshot() {
        long[] seen = new long[COUNTS];
        for (int k = COUNTS - 1; k >= 0; k--) {
            seen[k] = (long) Handle.COUNTER.getAcquire(counts, k);
        }
        ToLongFunction<Count> of = count -> seen[index(count)];
        return new Statistics(
                new Statistics.Kernels(
                        of.applyAsLong(Count.KERNEL_REGISTERED),
                        of.applyAsLong(Count.KERNEL_COMPILED),
                        of.applyAsLong(Count.KERNEL_LOADED),
                        of.applyAsLong(Count.KERNEL_FAILED),
                        of.applyAsLong(Count.KERNEL_ABANDONED),
                        of.applyAsLong(Count.KERNEL_REFUSED),
                        of.applyAsLong(Count.KERNEL_STORED)),
                new Statistics.Tuning(
                        of.applyAsLong(Count.KEY_REGISTERED),
                        of.applyAsLong(Count.KEY_MEASURED),
                        of.applyAsLong(Count.KEY_FAILED),
                        of.applyAsLong(Count.KEY_ABANDONED),
                        of.applyAsLong(Count.KEY_PERSISTED)));
    }

    /** Lists a failure, and returns whether it is not one that is listed already. */
    public synchronized boolean list(CompileFailure failure) {
        for (CompileFailure known : failures) {
            boolean same =
                    known.kernel().equals(failure.kernel()) && known.device().equals(failure.device());
            if (same
                    && Objects.equals(
                            known.exception().getMessage(), failure.exception().getMessage())) {
                return false;
            }
        }
        if (onSettled != null && failures.size() < MOST_FAILURES) {
            failures.add(failure);
        }
        return true;
    }

    public synchronized List<CompileFailure> failures() {
        return List.copyOf(failures);
    }

    /** Notes, weakly, what compiles a queue that has items of these tallies. */
    public synchronized void noteQueue(Runnable compile) {
        if (onSettled != null) {
            queues.add(compile);
        }
    }

    public void compileQueued() {
        List<Runnable> noted;
        synchronized (this) {
            noted = List.copyOf(queues);
        }
        noted.forEach(Runnable::run);
    }

    private void add(Count count) {
        if (onSettled != null) {
            var _ = (long) Handle.COUNTER.getAndAddRelease(counts, index(count), 1L);
        }
    }

    @SuppressWarnings("EnumOrdinal") // The order of the constants is that of the writes.
    private static int index(Count count) {
        return count.ordinal();
    }

    /** One registered kernel or key. One thread at a time uses it. */
    public final class Item {
        private boolean settled;

        private Item() {}

        /** Only the first outcome counts. It throws what a listener does. */
        public void settle(Count outcome) {
            if (!settled) {
                settled = true;
                add(outcome);
                if (onSettled != null) {
                    onSettled.run();
                }
            }
        }

        /** As {@link #settle}, for clean-up that no listener may disturb. */
        public void abandon(Count outcome) {
            if (!settled) {
                settled = true;
                add(outcome);
            }
        }

        /** Counts what has happened to it after it has settled. */
        public void afterwards(Count event) {
            add(event);
        }

        public Tallies tallies() {
            return Tallies.this;
        }
    }
}
