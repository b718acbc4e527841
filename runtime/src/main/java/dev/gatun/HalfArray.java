package dev.gatun;

import dev.gatun.runtime.launch.Allocation;

/**
 * An array of IEEE 754 binary16 numbers, which have 11 significant bits and reach 65,504, in a device's memory.
 * Kernels compute with them as {@code float}. The Java arrays that it is copied to and from hold their bits.
 *
 * @see Device#halves(long)
 * @see Device#halves(float[])
 */
public final class HalfArray extends DeviceArray<short[]> {
    HalfArray(Device device, Allocation allocation) {
        super(device, allocation, short[].class);
    }

    @Override
    public HalfArray slice(long offset, long length) {
        return new HalfArray(device(), allocation().slice(this, offset, length));
    }

    /**
     * Sets every element, and returns when that is done. To set some, fill a {@linkplain #slice slice}.
     *
     * @param value the new value
     * @throws IllegalStateException if this array is closed
     * @throws DeviceException if the device fails
     */
    public void fill(float value) {
        fill(device(), value);
    }

    void fill(LaunchTarget target, float value) {
        forEachElement(target, index -> set(index, value));
    }

    /**
     * Reads an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @return its exact value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public float get(long index) {
        return Float.float16ToFloat(getBits(index));
    }

    /**
     * Writes an element, in a kernel or on the host.
     *
     * @param index the element's index
     * @param value its new value, which is rounded to the nearest, with ties to even
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public void set(long index, float value) {
        setBits(index, Float.floatToFloat16(value));
    }

    /**
     * Reads an element's encoding, in a kernel or on the host.
     *
     * @param index the element's index
     * @return its bits
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public short getBits(long index) {
        return (short) load(index, Short.BYTES);
    }

    /**
     * Writes an element's encoding, in a kernel or on the host.
     *
     * @param index the element's index
     * @param bits its new bits
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public void setBits(long index, short bits) {
        store(index, Short.BYTES, bits);
    }

    /**
     * {@return a new Java array with the values of this array's elements}
     *
     * @throws IllegalStateException if this array is closed, or longer than a Java array can be
     * @throws DeviceException if the device fails
     */
    public float[] toFloats() {
        short[] bits = toArray();
        float[] values = new float[bits.length];
        for (int i = 0; i < bits.length; i++) {
            values[i] = Float.float16ToFloat(bits[i]);
        }
        return values;
    }

    static short[] encode(float[] values) {
        short[] bits = new short[values.length];
        for (int i = 0; i < bits.length; i++) {
            bits[i] = Float.floatToFloat16(values[i]);
        }
        return bits;
    }
}
