package dev.gatun;

import dev.gatun.jit.ir.Element;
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

    @Override
    public IntArray slice(long offset, long length) {
        return new IntArray(device(), allocation().slice(this, offset, length));
    }

    /**
     * Sets every element, and returns when that is done. To set some, fill a {@linkplain #slice slice}.
     *
     * @param value the new value
     * @throws IllegalStateException if this array is closed
     * @throws DeviceException if the device fails
     */
    public void fill(int value) {
        fill(device(), value);
    }

    void fill(LaunchTarget target, int value) {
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

    /**
     * Adds a value to an element, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the value to add
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public int atomicAdd(long index, int value) {
        return (int) atomic(AtomicOp.ADD, Element.INT, index, value, 0);
    }

    /**
     * Replaces an element by the {@linkplain Math#min(int, int) smaller} of it and a value, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public int atomicMin(long index, int value) {
        return (int) atomic(AtomicOp.MIN, Element.INT, index, value, 0);
    }

    /**
     * Replaces an element by the {@linkplain Math#max(int, int) greater} of it and a value, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public int atomicMax(long index, int value) {
        return (int) atomic(AtomicOp.MAX, Element.INT, index, value, 0);
    }

    /**
     * Clears the bits of an element that are clear in a value, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the bits to keep
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public int atomicAnd(long index, int value) {
        return (int) atomic(AtomicOp.AND, Element.INT, index, value, 0);
    }

    /**
     * Sets the bits of an element that are set in a value, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the bits to set
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public int atomicOr(long index, int value) {
        return (int) atomic(AtomicOp.OR, Element.INT, index, value, 0);
    }

    /**
     * Flips the bits of an element that are set in a value, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the bits to flip
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public int atomicXor(long index, int value) {
        return (int) atomic(AtomicOp.XOR, Element.INT, index, value, 0);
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
    public int atomicExchange(long index, int value) {
        return (int) atomic(AtomicOp.EXCHANGE, Element.INT, index, value, 0);
    }

    /**
     * Replaces an element if it has the expected value, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param expected the value that the element must have
     * @param value its new value
     * @return the element's earlier value, which is the expected one if it was replaced
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public int atomicCompareAndExchange(long index, int expected, int value) {
        return (int) atomic(AtomicOp.COMPARE_EXCHANGE, Element.INT, index, value, expected);
    }

    /**
     * Replaces an element if it has the expected value, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param expected the value that the element must have
     * @param value its new value
     * @return whether it was replaced
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public boolean atomicCompareAndSet(long index, int expected, int value) {
        return atomicCompareAndExchange(index, expected, value) == expected;
    }

    /**
     * Reads an element before any later access of this item, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @return its value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public int getAcquire(long index) {
        return (int) atomic(AtomicOp.ACQUIRE, Element.INT, index, 0, 0);
    }

    /**
     * Writes an element after every earlier access of this item, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value its new value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public void setRelease(long index, int value) {
        atomic(AtomicOp.RELEASE, Element.INT, index, value, 0);
    }
}
