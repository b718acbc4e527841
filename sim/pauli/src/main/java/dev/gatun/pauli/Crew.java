package dev.gatun.pauli;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Runs the same work on each partition of this process: the first on the caller's thread, and each other on a thread of its own. */
final class Crew {
    /** What one partition's work returned or threw. */
    record Ending<T>(@Nullable T value, @Nullable Throwable thrown) {
        /** Whether it failed of its own accord. */
        boolean isAtFault() {
            return thrown != null && !(thrown instanceof Team.PeerFailed);
        }
    }

    private Crew() {}

    /** Waits for all of them, even if interrupted. */
    static <T> List<Ending<T>> run(List<Partition> partitions, IntFunction<T> work) {
        List<CompletableFuture<Ending<T>>> others = new ArrayList<>();
        try {
            for (int k = 1; k < partitions.size(); k++) {
                int index = k;
                others.add(CompletableFuture.supplyAsync(
                        () -> attempt(work, index),
                        task -> Thread.ofPlatform()
                                .daemon()
                                .name("gatun-pauli-" + index)
                                .start(task)));
            }
        } catch (OutOfMemoryError noThread) {
            for (Partition partition : partitions) partition.team().leave();
            others.forEach(CompletableFuture::join);
            throw noThread;
        }
        List<Ending<T>> endings = new ArrayList<>();
        endings.add(attempt(work, 0));
        for (CompletableFuture<Ending<T>> other : others) endings.add(other.join());
        return endings;
    }

    /** Returns the first partition's result, or throws what the first at fault threw. */
    static <T> T result(List<Partition> partitions, Function<Partition, T> work) {
        List<Ending<T>> endings =
                run(partitions, k -> partitions.get(k).team().run(() -> work.apply(partitions.get(k))));
        for (Ending<T> ending : endings) {
            if (ending.isAtFault() && ending.thrown() instanceof Throwable thrown) throw unchecked(thrown);
        }
        return Objects.requireNonNull(endings.getFirst().value());
    }

    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) throw error;
        return (RuntimeException) thrown;
    }

    private static <T> Ending<T> attempt(IntFunction<T> work, int index) {
        try {
            return new Ending<>(work.apply(index), null);
        } catch (RuntimeException | Error thrown) {
            return new Ending<>(null, thrown);
        }
    }
}
