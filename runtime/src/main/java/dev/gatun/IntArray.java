package dev.gatun;

import dev.gatun.runtime.launch.Allocation;

/**
 * An array of {@code int} in a device's memory.
 *
 * @see Device#ints(long)
 * @see Device#ints(int[])
 */
public final class IntArray extends DeviceArray<int[]> {
    IntArray(Device device, Allocation allocation) {
        super(device, allocation, int[].class);
    }

    /**
     * Reads an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @return its value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public int get(int index) {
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
    public int get(long index) {
        return (int) load(index, Integer.BYTES);
    }

    /**
     * Writes an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @param value its new value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public void set(int index, int value) {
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
    public void set(long index, int value) {
        store(index, Integer.BYTES, value);
    }
}
