package dev.gatun;

/**
 * Thrown when a device has too little memory, even after its caches have been given back, its streams have run, and
 * unreachable arrays have been freed. The device goes on working.
 */
public final class DeviceOutOfMemoryException extends DeviceException {
    private static final long serialVersionUID = 1;

    /** The size that was asked for. */
    private final long requested;

    /** The size of the arrays in the same memory. */
    private final long inUse;

    /** The size of the memory. */
    private final long capacity;

    /**
     * Creates an exception.
     *
     * @param device the device's name
     * @param requested the bytes that could not be allocated
     * @param inUse the bytes that arrays have of the same memory
     * @param capacity the size of that memory, or {@link Long#MAX_VALUE} if it is not known
     */
    public DeviceOutOfMemoryException(String device, long requested, long inUse, long capacity) {
        super(device + " is out of memory: it cannot allocate " + requested + " bytes, with " + inUse
                + (capacity == Long.MAX_VALUE ? "" : " of " + capacity) + " in use by this process's arrays."
                + (requested > capacity ? " Work on a part at a time." : " Close those that are no longer needed."));
        this.requested = requested;
        this.inUse = inUse;
        this.capacity = capacity;
    }

    /** {@return the bytes that could not be allocated} */
    public long requested() {
        return requested;
    }

    /** {@return the bytes of the arrays that all open devices have in this memory} Other processes may have more. */
    public long inUse() {
        return inUse;
    }

    /** {@return the size of the memory, as in {@link MemoryUsage#capacity()}} */
    public long capacity() {
        return capacity;
    }
}
