package dev.gatun.runtime.launch;

import dev.gatun.runtime.modes.StreamModes;
import dev.gatun.runtime.trace.Trace;
import org.jspecify.annotations.Nullable;

/** Takes work that is to run later: a stream, or a recording that is being made. */
public interface Sink {
    /**
     * Returns an empty order, which the caller then either submits or discards.
     *
     * @throws IllegalStateException if this is closed
     */
    Order begin();

    /** Takes the order over, also if it throws. */
    void submit(Order order);

    void discard(Order order);

    /** Null if the work is only noted, and so has no mode. */
    default @Nullable StreamModes modes() {
        return null;
    }

    /** How flight recordings describe the work that this takes. */
    Trace.Mode mode();
}
