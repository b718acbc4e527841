package dev.gatun.runtime.launch;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Something that may be closed while it is in use. Closing refuses new uses, and whichever comes last, the close or the
 * end of a use, disposes of it, exactly once.
 */
public abstract class Resource {
    private static final int CLOSED = 1;
    private static final int ONE_USE = 2;

    private final AtomicInteger state = new AtomicInteger();

    protected Resource() {}

    /** Does not throw. */
    protected abstract void dispose();

    /** Does not wait, and does nothing the second time. */
    public void close() {
        for (int seen = state.get(); (seen & CLOSED) == 0; seen = state.get()) {
            if (state.compareAndSet(seen, seen | CLOSED)) {
                if (seen == 0) {
                    dispose();
                }
                return;
            }
        }
    }

    /** How many uses keep it although it is closed, or 0 if it is open. */
    public final int usesIfClosed() {
        int seen = state.get();
        return (seen & CLOSED) == 0 ? 0 : seen / ONE_USE;
    }

    public final boolean isClosed() {
        return (state.get() & CLOSED) != 0;
    }

    /** Begins a use, unless this is closed. */
    public final boolean tryUse() {
        for (int seen = state.get(); (seen & CLOSED) == 0; seen = state.get()) {
            if (state.compareAndSet(seen, seen + ONE_USE)) {
                return true;
            }
        }
        return false;
    }

    /** Begins a use even after closing, as long as another use has put off the disposal. */
    public final boolean tryJoin() {
        for (int seen = state.get(); seen != CLOSED; seen = state.get()) {
            if (state.compareAndSet(seen, seen + ONE_USE)) {
                return true;
            }
        }
        return false;
    }

    public final void endUse() {
        if (state.addAndGet(-ONE_USE) == CLOSED) {
            dispose();
        }
    }
}
