package dev.gatun;

import dev.gatun.runtime.launch.Allocation;

/**
 * An array of {@code float} in a device's memory.
 *
 * @see Device#floats(long)
 * @see Device#floats(float[])
 */
public final class FloatArray extends DeviceArray<float[]> {
    FloatArray(Device device, Allocation allocation) {
        super(device, allocation, float[].class);
    }

    /**
     * Reads an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @return its value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public float get(int index) {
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
    public float get(long index) {
        return Float.intBitsToFloat((int) load(index, Float.BYTES));
    }

    /**
     * Writes an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @param value its new value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public void set(int index, float value) {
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
    public void set(long index, float value) {
        store(index, Float.BYTES, Float.floatToRawIntBits(value));
    }
}
