package dev.gatun.runtime.jvm;

import dev.gatun.runtime.backend.KernelScope;
import dev.gatun.runtime.threads.Rethrow;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The first thing that an item of a launch threw. Items that wait for others watch it, since those may never come. */
final class Failure implements KernelScope.Watch {
    /** Unwinds an item whose launch has failed. It is never the first failure, so no caller sees it. */
    @SuppressWarnings("serial") // It never leaves the launch.
    private static final class Abandoned extends Error {
        Abandoned() {
            super("Another item of the launch has failed", null, false, false);
        }
    }

    private final AtomicReference<@Nullable Throwable> first = new AtomicReference<>();

    void record(Throwable thrown) {
        first.compareAndSet(null, thrown);
    }

    boolean happened() {
        return first.get() != null;
    }

    void abandonIfHappened() {
        if (happened()) {
            throw new Abandoned();
        }
    }

    @Override
    public void mayBeWaiting() {
        abandonIfHappened();
    }

    /** For when no item is running. Throws the failure, if there was one, and forgets it. */
    void rethrow() {
        Throwable thrown = first.get();
        if (thrown != null) {
            first.set(null);
            throw Rethrow.asItIs(thrown);
        }
    }
}
