package dev.gatun;

import dev.gatun.jit.ir.Element;
import dev.gatun.runtime.launch.Allocation;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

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
    /** Null for a slice, which owns nothing. */
    private final Cleaner.@Nullable Cleanable cleanable;

    DeviceArray(Device device, Allocation allocation, Class<A> javaType) {
        this.device = device;
        this.allocation = allocation;
        this.javaType = javaType;
        this.cleanable = allocation.closeWith(this);
    }

    /** {@return the number of elements, also after this array is closed} */
    public final long length() {
        return allocation.length();
    }

    /** {@return the size of all elements in bytes, also after this array is closed} */
    public final long byteSize() {
        return allocation.byteSize();
    }

    /**
     * Returns an array that is a part of this one, in the same memory. It keeps this array reachable, and is closed when
     * this is. Closing the slice closes only it and its own slices, and need not be done.
     *
     * @param offset the index of the slice's first element
     * @param length the number of its elements
     * @return the slice
     * @throws IndexOutOfBoundsException if the part is not within this array
     * @throws IllegalStateException if this array is closed
     */
    public abstract DeviceArray<A> slice(long offset, long length);

    /**
     * {@return whether the two share an element, as an array does with itself and with its slices}
     *
     * @param other any array
     * @throws IllegalStateException if either is closed
     */
    public final boolean overlaps(DeviceArray<?> other) {
        allocation.checkUsable();
        other.allocation.checkUsable();
        return allocation.overlaps(other.allocation);
    }

    /**
     * Returns the address of the first element, for other native code on this array's device: on a GPU a device pointer.
     *
     * <p>The caller sees to it that this array stays open and reachable until that code has finished with the memory, and
     * orders that code against Gatun's own work.
     *
     * @return the address
     * @throws IllegalStateException if this array is closed
     * @throws UnsupportedOperationException if this array {@linkplain Device#wrap wraps a segment}
     */
    public final long unsafeAddress() {
        allocation.checkUsable();
        if (allocation.wrapped() != null) {
            throw new UnsupportedOperationException(this + " wraps a segment, and has no address on the device");
        }
        return allocation.address();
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
            allocation.copy(javaType.cast(Objects.requireNonNull(source, "source")), true);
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
            allocation.copy(javaType.cast(Objects.requireNonNull(target, "target")), false);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Replaces some elements of this array, and returns when that is done.
     *
     * @param index the first element to replace
     * @param source a Java array
     * @param sourceIndex the first element to read
     * @param count the number of elements
     * @throws IndexOutOfBoundsException if either range is not within its array
     * @throws IllegalStateException if this array is closed
     * @throws DeviceException if the device fails
     */
    public final void copyFrom(long index, A source, int sourceIndex, int count) {
        try {
            allocation.copy(index, javaType.cast(Objects.requireNonNull(source, "source")), sourceIndex, count, true);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Copies some elements of this array to a Java array, and returns when that is done.
     *
     * @param index the first element to read
     * @param target a Java array
     * @param targetIndex the first element to replace
     * @param count the number of elements
     * @throws IndexOutOfBoundsException if either range is not within its array
     * @throws IllegalStateException if this array is closed
     * @throws DeviceException if the device fails
     */
    public final void copyTo(long index, A target, int targetIndex, int count) {
        try {
            allocation.copy(index, javaType.cast(Objects.requireNonNull(target, "target")), targetIndex, count, false);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Replaces every element of this array by a segment's bytes, and returns when that is done. A GPU reads {@linkplain
     * Device#allocatePinned pinned memory} directly.
     *
     * @param source a segment of {@link #byteSize()} bytes
     * @throws IllegalArgumentException if the sizes differ
     * @throws IllegalStateException if this array or the segment's arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     * @throws DeviceException if the device fails
     */
    public final void copyFrom(MemorySegment source) {
        try {
            allocation.copySegment(Objects.requireNonNull(source, "source"), true);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Copies every element of this array to a segment, and returns when that is done. A GPU writes {@linkplain
     * Device#allocatePinned pinned memory} directly.
     *
     * @param target a segment of {@link #byteSize()} bytes
     * @throws IllegalArgumentException if the sizes differ, or the segment is read-only
     * @throws IllegalStateException if this array or the segment's arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     * @throws DeviceException if the device fails
     */
    public final void copyTo(MemorySegment target) {
        try {
            allocation.copySegment(Objects.requireNonNull(target, "target"), false);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Replaces every element of this array by that of an array on any device, and returns when that is done. The two may be
     * slices that overlap: the result is as if the source had been read first.
     *
     * @param source an array of the same class and length
     * @throws IllegalArgumentException if the classes or the lengths differ
     * @throws IllegalStateException if either array is closed
     * @throws DeviceException if a device fails
     */
    public final void copyFrom(DeviceArray<A> source) {
        try {
            allocation.copyFrom(Objects.requireNonNull(source, "source").allocation);
        } finally {
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(source);
        }
    }

    /**
     * Closes this array without waiting. Launches and copies that are using it go on, and its memory is freed after the
     * last of them. Closing it again does nothing.
     */
    @Override
    public final void close() {
        allocation.close();
        if (cleanable != null) {
            cleanable.clean();
        }
    }

    /** {@return the type, length and device, such as {@code FloatArray[1024] on cuda:0}} */
    @Override
    public final String toString() {
        return allocation.toString();
    }

    final Allocation allocation() {
        return allocation;
    }

    /** Runs a kernel for each element. */
    final void forEachElement(LaunchTarget target, LongIndexKernel kernel) {
        allocation.checkUsable();
        target.always(length(), kernel);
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
