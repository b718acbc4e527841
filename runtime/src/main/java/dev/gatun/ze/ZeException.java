package dev.gatun.ze;

import dev.gatun.DeviceException;

/**
 * Thrown when a Level Zero driver reports an error. The message has the call, the result's name and a hint.
 *
 * <p>The device stays usable. An error after which it does not is the cause of a {@link dev.gatun.DeviceLostException}.
 */
public final class ZeException extends DeviceException {
    private static final long serialVersionUID = 1;

    /** The function that failed. */
    private final String call;

    /** The {@code ze_result_t}. */
    private final int code;

    /** The name of the result. */
    private final String codeName;

    /**
     * Creates an exception.
     *
     * @param message the whole message
     * @param call the function that failed
     * @param code what it returned
     * @param codeName the name of that result
     */
    public ZeException(String message, String call, int code, String codeName) {
        super(message);
        this.call = call;
        this.code = code;
        this.codeName = codeName;
    }

    /** {@return the function that failed, such as {@code zeModuleCreate}} */
    public String call() {
        return call;
    }

    /** {@return the {@code ze_result_t}, such as {@code 0x70000004}} */
    public int code() {
        return code;
    }

    /** {@return the result's name in {@code ze_api.h}, such as {@code ZE_RESULT_ERROR_MODULE_BUILD_FAILURE}} */
    public String codeName() {
        return codeName;
    }
}
