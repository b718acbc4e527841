package dev.gatun;

import dev.gatun.runtime.launch.Allocation;

/**
 * An array of {@code long} in a device's memory.
 *
 * @see Device#longs(long)
 * @see Device#longs(long[])
 */
public final class LongArray extends DeviceArray<long[]> {
    LongArray(Device device, Allocation allocation) {
        super(device, allocation, long[].class);
    }

    /**
     * Reads an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @return its value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public long get(int index) {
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
    public long get(long index) {
        return load(index, Long.BYTES);
    }

    /**
     * Writes an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @param value its new value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public void set(int index, long value) {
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
    public void set(long index, long value) {
        store(index, Long.BYTES, value);
    }
}
