package dev.gatun.runtime.mpi;

import dev.gatun.runtime.threads.Rethrow;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one platform thread that calls MPI, which is all that MPI_THREAD_FUNNELED allows. Callers take turns. */
final class MpiThread {
    /** Calls come in bursts, and waking a parked thread takes about as long as this. */
    private static final long SPIN_NANOS = 50_000;

    private final ReentrantLock turn = new ReentrantLock();
    private final AtomicReference<@Nullable Runnable> next = new AtomicReference<>();
    private final Thread thread = Thread.ofPlatform().daemon().name("gatun-mpi").unstarted(this::serve);

    MpiThread() {
        thread.start();
    }

    /** An interrupt does not end the wait, and stays set. */
    <T> T call(Supplier<T> work) {
        if (thread.equals(Thread.currentThread())) return work.get();
        CompletableFuture<T> result = new CompletableFuture<>();
        turn.lock();
        try {
            next.set(() -> {
                try {
                    result.complete(work.get());
                } catch (Throwable thrown) {
                    result.completeExceptionally(thrown);
                }
            });
            LockSupport.unpark(thread);
            spinUntil(result::isDone);
            return result.join();
        } catch (CompletionException e) {
            throw Rethrow.asItIs(Objects.requireNonNull(e.getCause()));
        } finally {
            turn.unlock();
        }
    }

    private void serve() {
        while (true) {
            spinUntil(() -> next.get() != null);
            Runnable work = next.getAndSet(null);
            if (work != null) work.run();
            else LockSupport.park();
        }
    }

    private static void spinUntil(BooleanSupplier done) {
        for (long start = System.nanoTime(); !done.getAsBoolean() && System.nanoTime() - start < SPIN_NANOS; ) {
            Thread.onSpinWait();
        }
    }
}
