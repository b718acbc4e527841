package dev.gatun.compile;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** An open {@link ProcessMode} or {@link StreamMode}, for try-with-resources. Any thread may close it. */
public final class ModeOverride implements AutoCloseable {
    private final AtomicReference<@Nullable Runnable> end;

    ModeOverride(Runnable end) {
        this.end = new AtomicReference<>(end);
    }

    /** Ends the override. It compiles nothing. Closing it again does nothing. */
    @Override
    public void close() {
        Runnable action = end.getAndSet(null);
        if (action != null) {
            action.run();
        }
    }
}
