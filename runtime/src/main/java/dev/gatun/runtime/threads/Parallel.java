package dev.gatun.runtime.threads;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Runs a few long tasks on virtual threads. The caller takes part, so it finishes them alone if no carrier is free. */
public final class Parallel implements Runnable {
    private final int count;
    private final IntConsumer task;
    private final AtomicInteger next = new AtomicInteger();
    private final Countdown unfinished = new Countdown();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    private Parallel(int count, IntConsumer task) {
        this.count = count;
        this.task = task;
    }

    /** Runs tasks 0 to {@code count - 1} on at most this many threads. After one has thrown, no more start, and that is thrown. */
    public static void run(int count, int threads, IntConsumer task) {
        Parallel tasks = new Parallel(count, task);
        for (int k = 0; k < count; k++) {
            tasks.unfinished.add();
        }
        for (int k = 1; k < Math.min(count, threads); k++) {
            Thread.ofVirtual()
                    .name("gatun-compiler")
                    .inheritInheritableThreadLocals(false)
                    .start(tasks);
        }
        tasks.run();
        tasks.unfinished.await(0);
        Throwable thrown = tasks.failure.get();
        if (thrown != null) {
            throw Rethrow.asItIs(thrown);
        }
    }

    @Override
    public void run() {
        for (int k = next.getAndIncrement(); k < count; k = next.getAndIncrement()) {
            try {
                if (failure.get() == null) {
                    task.accept(k);
                }
            } catch (Throwable thrown) {
                failure.compareAndSet(null, thrown);
            } finally {
                unfinished.arrive();
            }
        }
    }
}
