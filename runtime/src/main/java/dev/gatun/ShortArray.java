package dev.gatun;

import dev.gatun.runtime.launch.Allocation;

/**
 * An array of {@code short} in a device's memory.
 *
 * @see Device#shorts(long)
 * @see Device#shorts(short[])
 */
public final class ShortArray extends DeviceArray<short[]> {
    ShortArray(Device device, Allocation allocation) {
        super(device, allocation, short[].class);
    }

    @Override
    public ShortArray slice(long offset, long length) {
        return new ShortArray(device(), allocation().slice(this, offset, length));
    }

    /**
     * Sets every element, and returns when that is done. To set some, fill a {@linkplain #slice slice}.
     *
     * @param value the new value
     * @throws IllegalStateException if this array is closed
     * @throws DeviceException if the device fails
     */
    public void fill(short value) {
        fill(device(), value);
    }

    void fill(LaunchTarget target, short value) {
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
    public short get(int index) {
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
    public short get(long index) {
        return (short) load(index, Short.BYTES);
    }

    /**
     * Writes an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @param value its new value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public void set(int index, short value) {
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
    public void set(long index, short value) {
        store(index, Short.BYTES, value);
    }
}
