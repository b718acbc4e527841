package dev.gatun.pauli;

import dev.gatun.DeviceOutOfMemoryException;

/**
 * A partition needed more memory than its device has, or than {@linkplain PropagationOptions#withMemoryLimit its limit}. The cause is a
 * {@link DeviceOutOfMemoryException}.
 */
public final class PropagationOutOfMemoryException extends PropagationException {
    PropagationOutOfMemoryException(String message, Throwable cause, int rank, Progress progress, boolean resumable) {
        super(message, cause, rank, progress, resumable);
    }
}
