package dev.gatun;

import org.jspecify.annotations.Nullable;

/**
 * Thrown when a device is absent, is out of memory, or its driver reports an error. For a driver's error, the message
 * names the call and the error code.
 */
public class DeviceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /**
     * Creates an exception without a cause.
     *
     * @param message what failed, and why
     */
    public DeviceException(String message) {
        super(message);
    }

    /**
     * Creates an exception.
     *
     * @param message what failed, and why
     * @param cause the failure behind this one, or null
     */
    public DeviceException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
