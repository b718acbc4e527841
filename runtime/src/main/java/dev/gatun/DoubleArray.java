package dev.gatun;

import dev.gatun.jit.ir.Element;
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

    @Override
    public DoubleArray slice(long offset, long length) {
        return new DoubleArray(device(), allocation().slice(this, offset, length));
    }

    /**
     * Sets every element, and returns when that is done. To set some, fill a {@linkplain #slice slice}.
     *
     * @param value the new value
     * @throws IllegalStateException if this array is closed
     * @throws DeviceException if the device fails
     */
    public void fill(double value) {
        fill(device(), value);
    }

    void fill(LaunchTarget target, double value) {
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

    /**
     * Adds a value to an element, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the value to add
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public double atomicAdd(long index, double value) {
        return Double.longBitsToDouble(
                atomic(AtomicOp.ADD, Element.DOUBLE, index, Double.doubleToRawLongBits(value), 0));
    }

    /**
     * Replaces an element by the {@linkplain Math#min(double, double) smaller} of it and a value, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public double atomicMin(long index, double value) {
        return Double.longBitsToDouble(
                atomic(AtomicOp.MIN, Element.DOUBLE, index, Double.doubleToRawLongBits(value), 0));
    }

    /**
     * Replaces an element by the {@linkplain Math#max(double, double) greater} of it and a value, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public double atomicMax(long index, double value) {
        return Double.longBitsToDouble(
                atomic(AtomicOp.MAX, Element.DOUBLE, index, Double.doubleToRawLongBits(value), 0));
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
    public double atomicExchange(long index, double value) {
        return Double.longBitsToDouble(
                atomic(AtomicOp.EXCHANGE, Element.DOUBLE, index, Double.doubleToRawLongBits(value), 0));
    }

    /**
     * Reads an element before any later access of this item, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @return its value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public double getAcquire(long index) {
        return Double.longBitsToDouble(atomic(AtomicOp.ACQUIRE, Element.DOUBLE, index, 0, 0));
    }

    /**
     * Writes an element after every earlier access of this item, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value its new value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public void setRelease(long index, double value) {
        atomic(AtomicOp.RELEASE, Element.DOUBLE, index, Double.doubleToRawLongBits(value), 0);
    }
}
