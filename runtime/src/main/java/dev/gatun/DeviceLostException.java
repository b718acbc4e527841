package dev.gatun;

/**
 * Thrown by every use of a GPU after a <em>sticky</em> error, such as a bad address in a foreign module or under {@link
 * KernelOption#UNCHECKED_INDEXING}. The driver then refuses all work on that GPU until the process ends, and the contents
 * of its arrays are gone. The device and its arrays can still be closed, and other GPUs are not affected.
 *
 * <p>The cause is the driver's first error. A kernel that Gatun compiled with its checks never causes this.
 */
public final class DeviceLostException extends DeviceException {
    private static final long serialVersionUID = 1;

    /**
     * Creates an exception.
     *
     * @param message which device is lost, and why
     * @param cause the error by which it was lost
     */
    public DeviceLostException(String message, Throwable cause) {
        super(message, cause);
    }
}
