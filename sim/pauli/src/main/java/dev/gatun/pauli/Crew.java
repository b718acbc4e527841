package dev.gatun.pauli;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs the same work on each partition of this process: the first on the caller's thread, and each other on a thread of its own. */
final class Crew {
    private record Ending<T>(@Nullable T value, @Nullable Failure failure) {}

    private final List<Team> teams;

    Crew(List<Team> teams) {
        this.teams = teams;
    }

    /** Returns the first partition's result, or throws the lowest failing rank's {@link Failure}. It waits for all, even if interrupted. */
    <T> T run(IntFunction<T> work, IntUnaryOperator gates) {
        List<CompletableFuture<Ending<T>>> others = new ArrayList<>();
        try {
            for (int k = 1; k < teams.size(); k++) {
                int index = k;
                others.add(CompletableFuture.supplyAsync(
                        () -> attempt(work, gates, index),
                        task -> Thread.ofPlatform()
                                .daemon()
                                .name("gatun-pauli-" + index)
                                .start(task)));
            }
        } catch (OutOfMemoryError noThread) {
            teams.forEach(Team::leave);
            others.forEach(CompletableFuture::join);
            throw new Failure(others.size() + 1, 0, noThread, true);
        }
        Ending<T> first = attempt(work, gates, 0);
        Failure failure = first.failure();
        for (CompletableFuture<Ending<T>> other : others) {
            Failure next = other.join().failure();
            if (next != null && next.isOriginal() && (failure == null || !failure.isOriginal())) {
                failure = next;
            }
        }
        if (failure != null) throw failure;
        return Objects.requireNonNull(first.value());
    }

    /** The same for work outside a propagation, whose caller gets what was thrown. */
    <T> T result(IntFunction<T> work) {
        try {
            return run(work, _ -> 0);
        } catch (Failure failure) {
            throw failure.unwrapped();
        }
    }

    private <T> Ending<T> attempt(IntFunction<T> work, IntUnaryOperator gates, int index) {
        Team team = teams.get(index);
        try {
            return new Ending<>(team.run(() -> work.apply(index), () -> gates.applyAsInt(index)), null);
        } catch (Failure failure) {
            return new Ending<>(null, failure);
        } catch (RuntimeException | Error unsaid) {
            if (!team.isApart()) team.leave();
            return new Ending<>(null, new Failure(team.rank(), gates.applyAsInt(index), unsaid, true));
        }
    }
}
