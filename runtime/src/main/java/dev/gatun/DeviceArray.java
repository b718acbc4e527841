package dev.gatun;

import dev.gatun.jit.ir.Element;
import dev.gatun.runtime.launch.Allocation;
import dev.gatun.runtime.launch.Cleanup;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.Objects;

/**
 * An array of primitives in the memory of one {@link Device}, which only that device's kernels may use. It may have more
 * than 2<sup>31</sup> elements.
 *
 * <p>A kernel may call {@link #length()} and the methods of the subclasses that take an index. The host may call every
 * method, from any thread. On a GPU each access to an element from the host is a transfer or, if atomic, a launch of some
 * microseconds, so move many elements with {@link #copyFrom} and {@link #copyTo}.
 *
 * <p>The memory is freed when the array or its device is closed, or some time after the array becomes unreachable.
 *
 * @param <A> the Java array type with the same elements
 */
public abstract sealed class DeviceArray<A> implements AutoCloseable
        permits ByteArray, ShortArray, IntArray, LongArray, FloatArray, DoubleArray, HalfArray, BFloat16Array {
    /** The longest Java array that every JVM can make. */
    private static final int MAX_JAVA_LENGTH = Integer.MAX_VALUE - 8;

    private final Device device;
    private final Allocation allocation;
    private final Class<A> javaType;
    private final Cleaner.Cleanable cleanable;

    DeviceArray(Device device, Allocation allocation, Class<A> javaType) {
        this.device = device;
        this.allocation = allocation;
        this.javaType = javaType;
        this.cleanable = Cleanup.closeWhenUnreachable(this, allocation);
    }

    /** {@return the number of elements, also after this array is closed} */
    public final long length() {
        return allocation.length();
    }

    /** {@return the device that holds this array} */
    public final Device device() {
        return device;
    }

    /**
     * {@return a new Java array with this array's elements}
     *
     * @throws IllegalStateException if this array is closed, or longer than a Java array can be
     * @throws DeviceException if the device fails
     */
    public final A toArray() {
        if (length() > MAX_JAVA_LENGTH) {
            throw new IllegalStateException(this + " is too long for a Java array");
        }
        allocation.checkUsable();
        A copy = javaType.cast(Array.newInstance(javaType.getComponentType(), (int) length()));
        copyTo(copy);
        return copy;
    }

    /**
     * Replaces every element of this array, and returns when that is done.
     *
     * @param source a Java array of the same length
     * @throws IllegalArgumentException if the lengths differ
     * @throws IllegalStateException if this array is closed
     * @throws DeviceException if the device fails
     */
    public final void copyFrom(A source) {
        try {
            allocation.copyFrom(javaType.cast(Objects.requireNonNull(source, "source")));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Copies every element of this array to a Java array, and returns when that is done.
     *
     * @param target a Java array of the same length
     * @throws IllegalArgumentException if the lengths differ
     * @throws IllegalStateException if this array is closed
     * @throws DeviceException if the device fails
     */
    public final void copyTo(A target) {
        try {
            allocation.copyTo(javaType.cast(Objects.requireNonNull(target, "target")));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Closes this array without waiting. Launches and copies that are using it go on, and its memory is freed after the
     * last of them. Closing it again does nothing.
     */
    @Override
    public final void close() {
        allocation.close();
        cleanable.clean();
    }

    /** {@return the type, length and device, such as {@code FloatArray[1024] on cuda:0}} */
    @Override
    public final String toString() {
        return allocation.toString();
    }

    final Allocation allocation() {
        return allocation;
    }

    /** Each subclass passes its element size as a constant, which lets the JIT compiler keep one kind of access. */
    final long load(long index, int bytes) {
        try {
            return allocation.load(index, bytes);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    final long atomic(AtomicOp op, Element element, long index, long operand, long expected) {
        try {
            MemorySegment memory = allocation.viewFor(index);
            return memory == null
                    ? op.inKernel(this, index, operand, expected)
                    : op.on(memory, element, index, operand, expected);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    final void store(long index, int bytes, long bits) {
        try {
            allocation.store(index, bytes, bits);
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
