package dev.gatun.cuda;

import dev.gatun.DeviceException;

/**
 * Thrown when the CUDA driver reports an error. The message has the call, the code's name, the driver's description and,
 * for most codes, a hint.
 *
 * <p>The device stays usable. An error after which it does not is the cause of a {@link dev.gatun.DeviceLostException}.
 */
public final class CudaException extends DeviceException {
    private static final long serialVersionUID = 1;

    /** The function that failed. */
    private final String call;

    /** The {@code CUresult}. */
    private final int code;

    /** The name of the code. */
    private final String codeName;

    /**
     * Creates an exception.
     *
     * @param message the whole message
     * @param call the function that failed
     * @param code what it returned
     * @param codeName the name of that code
     */
    public CudaException(String message, String call, int code, String codeName) {
        super(message);
        this.call = call;
        this.code = code;
        this.codeName = codeName;
    }

    /**
     * {@return the function that failed, without a version suffix, such as {@code cuLaunchKernel}} Since work is queued, it
     * may only have reported an earlier kernel's error.
     */
    public String call() {
        return call;
    }

    /** {@return the {@code CUresult}, such as 209} */
    public int code() {
        return code;
    }

    /** {@return the code's name in {@code cuda.h}, such as {@code CUDA_ERROR_NO_BINARY_FOR_GPU}} */
    public String codeName() {
        return codeName;
    }
}
