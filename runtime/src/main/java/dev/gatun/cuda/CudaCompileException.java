package dev.gatun.cuda;

import dev.gatun.DeviceException;

/** Thrown when NVRTC rejects CUDA C++ or an option. The message ends with the compiler's log. */
public final class CudaCompileException extends DeviceException {
    private static final long serialVersionUID = 1;

    /** The compiler's output. */
    private final String log;

    /**
     * Creates an exception.
     *
     * @param message the whole message
     * @param log the compiler's output
     */
    public CudaCompileException(String message, String log) {
        super(message);
        this.log = log;
    }

    /** {@return the compiler's errors and warnings, with their files and lines} */
    public String log() {
        return log;
    }
}
