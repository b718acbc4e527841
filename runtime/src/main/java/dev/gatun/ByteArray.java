package dev.gatun;

import dev.gatun.runtime.launch.Allocation;

/**
 * An array of {@code byte} in a device's memory.
 *
 * @see Device#bytes(long)
 * @see Device#bytes(byte[])
 */
public final class ByteArray extends DeviceArray<byte[]> {
    ByteArray(Device device, Allocation allocation) {
        super(device, allocation, byte[].class);
    }

    @Override
    public ByteArray slice(long offset, long length) {
        return new ByteArray(device(), allocation().slice(this, offset, length));
    }

    /**
     * Sets every element, and returns when that is done. To set some, fill a {@linkplain #slice slice}.
     *
     * @param value the new value
     * @throws IllegalStateException if this array is closed
     * @throws DeviceException if the device fails
     */
    public void fill(byte value) {
        fill(device(), value);
    }

    void fill(LaunchTarget target, byte value) {
        forEachElement(target, index -> set(index, value));
    }

    /**
     * Reads an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @return its value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public byte get(int index) {
        return get((long) index);
    }

    /**
     * Reads an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @return its value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public byte get(long index) {
        return (byte) load(index, Byte.BYTES);
    }

    /**
     * Writes an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @param value its new value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public void set(int index, byte value) {
        set((long) index, value);
    }

    /**
     * Writes an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @param value its new value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public void set(long index, byte value) {
        store(index, Byte.BYTES, value);
    }
}
