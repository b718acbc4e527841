package dev.gatun.rtl;

/** Thrown when a design fails while it runs. The simulator stays usable. */
public final class SimulationException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** How a design can fail. */
    public enum Kind {
        /** An {@code assert} or {@code assume} does not hold. The cycle has been finished. */
        ASSERTION,
        /** A loop of logic, latches or clocks does not settle. */
        OSCILLATION
    }

    /** How it failed. */
    private final Kind kind;

    /** When it failed. */
    private final long time;

    SimulationException(Kind kind, String message, long time) {
        super(message);
        this.kind = kind;
        this.time = time;
    }

    /** {@return how it failed} */
    public Kind kind() {
        return kind;
    }

    /** {@return the simulator's time then} */
    public long time() {
        return time;
    }
}
