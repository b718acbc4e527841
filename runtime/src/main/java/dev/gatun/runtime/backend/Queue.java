package dev.gatun.runtime.backend;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Work that a device does in order, while its caller goes on. After a step has faulted, later ones are skipped until the
 * fault is cleared. One thread at a time gives it work, and any may ask for the fault.
 */
public interface Queue {
    /**
     * What a step's item did wrong.
     *
     * @param record the {@link FaultRecord} of compiled code
     * @param thrown what plain Java threw, or how the device failed
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Fault(long ticket, long[] record, @Nullable Throwable thrown) {}

    /** Steps that are ready to be issued together on one queue. */
    interface Replay {
        void issue();

        /** Called once, when it is not running. Does not throw. */
        default void release() {}
    }

    void issue(Step step);

    /** The steps stay unchanged until the replay is released. */
    default Replay prepare(List<Step> steps) {
        return () -> steps.forEach(this::issue);
    }

    Marker mark(boolean timed);

    /** A marker that the caller only awaits and releases, and that may stand for later work too. */
    default Marker markToWait() {
        return mark(false);
    }

    /** Whether {@link #waitFor} takes a marker, which may be of another device. */
    boolean canWaitFor(Marker marker);

    /** Holds later steps back until the marker is done. It is not released before that. */
    void waitFor(Marker marker);

    /** The fault, as soon as it is known, and surely once a marker after its step is done. */
    @Nullable
    Fault fault();

    /** Nothing is running. */
    void clearFault();

    /** The back end's own object for this queue, or {@link MemorySegment#NULL}. */
    default MemorySegment handle() {
        return MemorySegment.NULL;
    }

    /** Nothing is running, unless the device has failed. Does not throw. */
    void close();
}
