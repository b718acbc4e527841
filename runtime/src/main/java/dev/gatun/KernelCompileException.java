package dev.gatun;

import org.jspecify.annotations.Nullable;

/**
 * Thrown by a launch whose kernel cannot be compiled, before any item has run. The message names the construct, its file
 * and line, the calls that lead there, and a way out.
 */
public class KernelCompileException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /**
     * Creates an exception without a cause.
     *
     * @param message what was refused, and where
     */
    public KernelCompileException(String message) {
        super(message);
    }

    /**
     * Creates an exception.
     *
     * @param message what was refused, and where
     * @param cause the failure behind this one, or null
     */
    public KernelCompileException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
