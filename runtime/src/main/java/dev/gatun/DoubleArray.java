package dev.gatun;

import dev.gatun.runtime.launch.Allocation;

/**
 * An array of {@code double} in a device's memory.
 *
 * @see Device#doubles(long)
 * @see Device#doubles(double[])
 */
public final class DoubleArray extends DeviceArray<double[]> {
    DoubleArray(Device device, Allocation allocation) {
        super(device, allocation, double[].class);
    }

    /**
     * Reads an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @return its value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public double get(int index) {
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
    public double get(long index) {
        return Double.longBitsToDouble(load(index, Double.BYTES));
    }

    /**
     * Writes an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @param value its new value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public void set(int index, double value) {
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
    public void set(long index, double value) {
        store(index, Double.BYTES, Double.doubleToRawLongBits(value));
    }
}
