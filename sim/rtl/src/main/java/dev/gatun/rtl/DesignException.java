package dev.gatun.rtl;

/** Thrown for a design that cannot be read or simulated. The message names the file and line, where the design has them. */
public final class DesignException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /**
     * Creates an exception.
     *
     * @param message the place, the cause and a way out
     */
    public DesignException(String message) {
        super(message);
    }
}
