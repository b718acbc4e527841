package dev.gatun;

import dev.gatun.jit.ir.Element;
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

    @Override
    public FloatArray slice(long offset, long length) {
        return new FloatArray(device(), allocation().slice(this, offset, length));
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

    /**
     * Adds a value to an element, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the value to add
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public float atomicAdd(long index, float value) {
        return Float.intBitsToFloat(
                (int) atomic(AtomicOp.ADD, Element.FLOAT, index, Float.floatToRawIntBits(value), 0));
    }

    /**
     * Replaces an element by the {@linkplain Math#min(float, float) smaller} of it and a value, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public float atomicMin(long index, float value) {
        return Float.intBitsToFloat(
                (int) atomic(AtomicOp.MIN, Element.FLOAT, index, Float.floatToRawIntBits(value), 0));
    }

    /**
     * Replaces an element by the {@linkplain Math#max(float, float) greater} of it and a value, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public float atomicMax(long index, float value) {
        return Float.intBitsToFloat(
                (int) atomic(AtomicOp.MAX, Element.FLOAT, index, Float.floatToRawIntBits(value), 0));
    }

    /**
     * Replaces an element, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value its new value
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public float atomicExchange(long index, float value) {
        return Float.intBitsToFloat(
                (int) atomic(AtomicOp.EXCHANGE, Element.FLOAT, index, Float.floatToRawIntBits(value), 0));
    }

    /**
     * Reads an element before any later access of this item, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @return its value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public float getAcquire(long index) {
        return Float.intBitsToFloat((int) atomic(AtomicOp.ACQUIRE, Element.FLOAT, index, 0, 0));
    }

    /**
     * Writes an element after every earlier access of this item, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value its new value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public void setRelease(long index, float value) {
        atomic(AtomicOp.RELEASE, Element.FLOAT, index, Float.floatToRawIntBits(value), 0);
    }
}
