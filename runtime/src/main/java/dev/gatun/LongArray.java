package dev.gatun;

import dev.gatun.jit.ir.Element;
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

    @Override
    public LongArray slice(long offset, long length) {
        return new LongArray(device(), allocation().slice(this, offset, length));
    }

    /**
     * Sets every element, and returns when that is done. To set some, fill a {@linkplain #slice slice}.
     *
     * @param value the new value
     * @throws IllegalStateException if this array is closed
     * @throws DeviceException if the device fails
     */
    public void fill(long value) {
        fill(device(), value);
    }

    void fill(LaunchTarget target, long value) {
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

    /**
     * Adds a value to an element, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the value to add
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public long atomicAdd(long index, long value) {
        return atomic(AtomicOp.ADD, Element.LONG, index, value, 0);
    }

    /**
     * Replaces an element by the {@linkplain Math#min(long, long) smaller} of it and a value, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public long atomicMin(long index, long value) {
        return atomic(AtomicOp.MIN, Element.LONG, index, value, 0);
    }

    /**
     * Replaces an element by the {@linkplain Math#max(long, long) greater} of it and a value, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public long atomicMax(long index, long value) {
        return atomic(AtomicOp.MAX, Element.LONG, index, value, 0);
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
    public long atomicAnd(long index, long value) {
        return atomic(AtomicOp.AND, Element.LONG, index, value, 0);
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
    public long atomicOr(long index, long value) {
        return atomic(AtomicOp.OR, Element.LONG, index, value, 0);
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
    public long atomicXor(long index, long value) {
        return atomic(AtomicOp.XOR, Element.LONG, index, value, 0);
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
    public long atomicExchange(long index, long value) {
        return atomic(AtomicOp.EXCHANGE, Element.LONG, index, value, 0);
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
    public long atomicCompareAndExchange(long index, long expected, long value) {
        return atomic(AtomicOp.COMPARE_EXCHANGE, Element.LONG, index, value, expected);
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
    public boolean atomicCompareAndSet(long index, long expected, long value) {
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
    public long getAcquire(long index) {
        return atomic(AtomicOp.ACQUIRE, Element.LONG, index, 0, 0);
    }

    /**
     * Writes an element after every earlier access of this item, {@linkplain Atomics atomically}.
     *
     * @param index the element's index
     * @param value its new value
     * @throws IndexOutOfBoundsException if the index is negative or not less than {@link #length()}
     * @throws IllegalStateException if this array is closed
     */
    public void setRelease(long index, long value) {
        atomic(AtomicOp.RELEASE, Element.LONG, index, value, 0);
    }
}
