package dev.gatun;

import dev.gatun.jit.ir.Element;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * Atomic access to the elements of Java arrays and of {@linkplain WorkItem#sharedInts shared arrays}, in a kernel or on
 * the host. Device arrays have the same operations as methods, such as {@link IntArray#atomicAdd}.
 *
 * {@snippet :
 * device.forEach(pixels.length, i -> Atomics.add(histogram, pixels[i] & 0xff, 1));
 * }
 *
 * <p>An update is indivisible, and orders no other access. To hand data to another item without a barrier, write the data
 * and then a flag with {@code setRelease}: whoever reads that flag with {@code getAcquire} then sees the data. Where the
 * flag is changed or read by an update, put a {@link #fence()} between it and the data, on both sides.
 *
 * <p>The items of {@code forEach} must never wait for each other. A group may wait only for a group that is known to have
 * started, such as one that took an earlier number from a counter. If an item faults, such waits end.
 *
 * <p>Floating-point sums depend on the order of the items, and a GPU may take subnormal {@code float} terms and sums for
 * zero. A launch may work on a copy of a Java array, so only a device array can be shared with the host or with another
 * launch while it runs.
 */
public final class Atomics {
    private Atomics() {}

    /** Orders every earlier access of this item before every later one, as all items of the device see them. */
    public static void fence() {
        VarHandle.fullFence();
    }

    /**
     * Adds a value to an element.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the value to add
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static int add(int[] array, int index, int value) {
        return (int) on(array, index, AtomicOp.ADD, value, 0);
    }

    /**
     * Replaces an element by the {@linkplain Math#min(int, int) smaller} of it and a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static int min(int[] array, int index, int value) {
        return (int) on(array, index, AtomicOp.MIN, value, 0);
    }

    /**
     * Replaces an element by the {@linkplain Math#max(int, int) greater} of it and a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static int max(int[] array, int index, int value) {
        return (int) on(array, index, AtomicOp.MAX, value, 0);
    }

    /**
     * Clears the bits of an element that are clear in a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the bits to keep
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static int and(int[] array, int index, int value) {
        return (int) on(array, index, AtomicOp.AND, value, 0);
    }

    /**
     * Sets the bits of an element that are set in a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the bits to set
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static int or(int[] array, int index, int value) {
        return (int) on(array, index, AtomicOp.OR, value, 0);
    }

    /**
     * Flips the bits of an element that are set in a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the bits to flip
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static int xor(int[] array, int index, int value) {
        return (int) on(array, index, AtomicOp.XOR, value, 0);
    }

    /**
     * Replaces an element.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value its new value
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static int exchange(int[] array, int index, int value) {
        return (int) on(array, index, AtomicOp.EXCHANGE, value, 0);
    }

    /**
     * Replaces an element if it has the expected value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param expected the value that the element must have
     * @param value its new value
     * @return the element's earlier value, which is the expected one if it was replaced
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static int compareAndExchange(int[] array, int index, int expected, int value) {
        return (int) on(array, index, AtomicOp.COMPARE_EXCHANGE, value, expected);
    }

    /**
     * Replaces an element if it has the expected value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param expected the value that the element must have
     * @param value its new value
     * @return whether it was replaced
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static boolean compareAndSet(int[] array, int index, int expected, int value) {
        return compareAndExchange(array, index, expected, value) == expected;
    }

    /**
     * Reads an element before any later access of this item.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @return its value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static int getAcquire(int[] array, int index) {
        return (int) on(array, index, AtomicOp.ACQUIRE, 0, 0);
    }

    /**
     * Writes an element after every earlier access of this item.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value its new value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static void setRelease(int[] array, int index, int value) {
        on(array, index, AtomicOp.RELEASE, value, 0);
    }

    /**
     * Adds a value to an element.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the value to add
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static long add(long[] array, int index, long value) {
        return on(array, index, AtomicOp.ADD, value, 0);
    }

    /**
     * Replaces an element by the {@linkplain Math#min(long, long) smaller} of it and a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static long min(long[] array, int index, long value) {
        return on(array, index, AtomicOp.MIN, value, 0);
    }

    /**
     * Replaces an element by the {@linkplain Math#max(long, long) greater} of it and a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static long max(long[] array, int index, long value) {
        return on(array, index, AtomicOp.MAX, value, 0);
    }

    /**
     * Clears the bits of an element that are clear in a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the bits to keep
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static long and(long[] array, int index, long value) {
        return on(array, index, AtomicOp.AND, value, 0);
    }

    /**
     * Sets the bits of an element that are set in a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the bits to set
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static long or(long[] array, int index, long value) {
        return on(array, index, AtomicOp.OR, value, 0);
    }

    /**
     * Flips the bits of an element that are set in a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the bits to flip
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static long xor(long[] array, int index, long value) {
        return on(array, index, AtomicOp.XOR, value, 0);
    }

    /**
     * Replaces an element.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value its new value
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static long exchange(long[] array, int index, long value) {
        return on(array, index, AtomicOp.EXCHANGE, value, 0);
    }

    /**
     * Replaces an element if it has the expected value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param expected the value that the element must have
     * @param value its new value
     * @return the element's earlier value, which is the expected one if it was replaced
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static long compareAndExchange(long[] array, int index, long expected, long value) {
        return on(array, index, AtomicOp.COMPARE_EXCHANGE, value, expected);
    }

    /**
     * Replaces an element if it has the expected value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param expected the value that the element must have
     * @param value its new value
     * @return whether it was replaced
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static boolean compareAndSet(long[] array, int index, long expected, long value) {
        return compareAndExchange(array, index, expected, value) == expected;
    }

    /**
     * Reads an element before any later access of this item.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @return its value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static long getAcquire(long[] array, int index) {
        return on(array, index, AtomicOp.ACQUIRE, 0, 0);
    }

    /**
     * Writes an element after every earlier access of this item.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value its new value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static void setRelease(long[] array, int index, long value) {
        on(array, index, AtomicOp.RELEASE, value, 0);
    }

    /**
     * Adds a value to an element.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the value to add
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static float add(float[] array, int index, float value) {
        return Float.intBitsToFloat((int) on(array, index, AtomicOp.ADD, Float.floatToRawIntBits(value), 0));
    }

    /**
     * Replaces an element by the {@linkplain Math#min(float, float) smaller} of it and a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static float min(float[] array, int index, float value) {
        return Float.intBitsToFloat((int) on(array, index, AtomicOp.MIN, Float.floatToRawIntBits(value), 0));
    }

    /**
     * Replaces an element by the {@linkplain Math#max(float, float) greater} of it and a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static float max(float[] array, int index, float value) {
        return Float.intBitsToFloat((int) on(array, index, AtomicOp.MAX, Float.floatToRawIntBits(value), 0));
    }

    /**
     * Replaces an element.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value its new value
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static float exchange(float[] array, int index, float value) {
        return Float.intBitsToFloat((int) on(array, index, AtomicOp.EXCHANGE, Float.floatToRawIntBits(value), 0));
    }

    /**
     * Reads an element before any later access of this item.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @return its value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static float getAcquire(float[] array, int index) {
        return Float.intBitsToFloat((int) on(array, index, AtomicOp.ACQUIRE, 0, 0));
    }

    /**
     * Writes an element after every earlier access of this item.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value its new value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static void setRelease(float[] array, int index, float value) {
        on(array, index, AtomicOp.RELEASE, Float.floatToRawIntBits(value), 0);
    }

    /**
     * Adds a value to an element.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the value to add
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static double add(double[] array, int index, double value) {
        return Double.longBitsToDouble(on(array, index, AtomicOp.ADD, Double.doubleToRawLongBits(value), 0));
    }

    /**
     * Replaces an element by the {@linkplain Math#min(double, double) smaller} of it and a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static double min(double[] array, int index, double value) {
        return Double.longBitsToDouble(on(array, index, AtomicOp.MIN, Double.doubleToRawLongBits(value), 0));
    }

    /**
     * Replaces an element by the {@linkplain Math#max(double, double) greater} of it and a value.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value the value to compare with
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static double max(double[] array, int index, double value) {
        return Double.longBitsToDouble(on(array, index, AtomicOp.MAX, Double.doubleToRawLongBits(value), 0));
    }

    /**
     * Replaces an element.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value its new value
     * @return the element's earlier value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static double exchange(double[] array, int index, double value) {
        return Double.longBitsToDouble(on(array, index, AtomicOp.EXCHANGE, Double.doubleToRawLongBits(value), 0));
    }

    /**
     * Reads an element before any later access of this item.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @return its value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static double getAcquire(double[] array, int index) {
        return Double.longBitsToDouble(on(array, index, AtomicOp.ACQUIRE, 0, 0));
    }

    /**
     * Writes an element after every earlier access of this item.
     *
     * @param array a Java array or a shared array
     * @param index the element's index
     * @param value its new value
     * @throws ArrayIndexOutOfBoundsException if the array has no such element
     */
    public static void setRelease(double[] array, int index, double value) {
        on(array, index, AtomicOp.RELEASE, Double.doubleToRawLongBits(value), 0);
    }

    private static long on(int[] array, int index, AtomicOp op, long operand, long expected) {
        return op.on(MemorySegment.ofArray(array), Element.INT, checked(index, array.length), operand, expected);
    }

    private static long on(long[] array, int index, AtomicOp op, long operand, long expected) {
        return op.on(MemorySegment.ofArray(array), Element.LONG, checked(index, array.length), operand, expected);
    }

    private static long on(float[] array, int index, AtomicOp op, long operand, long expected) {
        return op.on(MemorySegment.ofArray(array), Element.FLOAT, checked(index, array.length), operand, expected);
    }

    private static long on(double[] array, int index, AtomicOp op, long operand, long expected) {
        return op.on(MemorySegment.ofArray(array), Element.DOUBLE, checked(index, array.length), operand, expected);
    }

    private static int checked(int index, int length) {
        if (index < 0 || index >= length) {
            throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
        }
        return index;
    }
}
