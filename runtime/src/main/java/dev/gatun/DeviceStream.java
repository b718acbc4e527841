package dev.gatun;

import dev.gatun.runtime.launch.Cleanup;
import dev.gatun.runtime.launch.Sink;
import dev.gatun.runtime.stream.Event;
import dev.gatun.runtime.stream.Stream;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A queue of work for one device. Each call returns at once, and the work runs in the order of the calls, beside that of
 * other streams and of blocking calls.
 *
 * {@snippet :
 * try (DeviceStream stream = device.newStream()) {
 *     stream.copy(pinnedInput, x);
 *     stream.forEach(n, i -> y.set(i, a * x.get(i)));
 *     stream.copy(y, pinnedOutput);
 *     stream.sync();
 * }
 * }
 *
 * <p>A stream works on device arrays and pinned memory. Java arrays could change or move before the work runs, and are
 * refused. The numbers that a kernel captures are read when it is queued; on {@code jvm} the fields of captured objects
 * are read when it runs. An array may be closed while work on it is queued: its memory goes after that work. Nothing
 * orders a stream against other users of its arrays, so wait for it, or for one of its {@linkplain DeviceEvent events},
 * before the host or another stream touches them.
 *
 * <p>After an item has faulted, the stream skips its later work until {@link #sync} has thrown the fault.
 *
 * <p>A stream is thread-safe. A virtual thread that waits for it does not hold its carrier, and an interrupt does not end a
 * wait but stays set. A thread that gets some thousands of calls ahead of the device waits for it. A stream that becomes
 * unreachable finishes its work and is closed.
 */
public final class DeviceStream extends LaunchTarget implements AutoCloseable {
    private final Device device;
    private final Sink sink;

    /** Null for a stream that the user does not own. */
    private final Cleaner.@Nullable Cleanable cleanable;

    DeviceStream(Device device, Sink sink, boolean owned) {
        this.device = device;
        this.sink = sink;
        this.cleanable = owned ? Cleanup.closeWhenUnreachable(this, (Stream) sink) : null;
    }

    @Override
    public Device device() {
        return device;
    }

    /**
     * Makes an array that is zero for this stream's later work. It may get the memory of a closed array that earlier work here
     * still uses, so a loop that allocates, launches and closes runs in constant memory without waiting. The host and other
     * streams must wait for this stream before they touch the array.
     *
     * @param <D> the array's class
     * @param type that class, such as {@code FloatArray.class}
     * @param length the number of elements
     * @return the array
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this stream is closed, or makes a recording
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public <D extends DeviceArray<?>> D allocate(Class<D> type, long length) {
        return allocate(type, length, true);
    }

    <D extends DeviceArray<?>> D allocate(Class<D> type, long length, boolean zero) {
        ArrayType<D> kind = ArrayType.of(type);
        try {
            return kind.around(
                    device,
                    device.launcher()
                            .allocator()
                            .allocateOn(stream("allocate"), type, kind.element(), notNegative("length", length), zero));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Queues a copy between two arrays, of which at least one is on this stream's device. On a GPU's stream both must be on
     * GPUs, and in a recording both on its own device.
     *
     * @param <A> the Java array type with the same elements
     * @param source the array to read
     * @param target an array of the same class and length, which does not overlap the source
     * @throws IllegalArgumentException if the arrays are not as described, or one wraps a segment
     * @throws IllegalStateException if this stream or an array is closed
     */
    public <A> void copy(DeviceArray<A> source, DeviceArray<A> target) {
        try {
            device.launcher().copies().between(sink, source.allocation(), target.allocation());
        } finally {
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(source);
            Reference.reachabilityFence(target);
        }
    }

    /**
     * Queues a copy from pinned memory, which is read when the copy runs.
     *
     * @param source {@linkplain Device#allocatePinned pinned memory} of the target's size; for a GPU's stream, from a GPU
     * @param target an array of this stream's device
     * @throws IllegalArgumentException if the memory or the array is not as described, or the array wraps a segment
     * @throws IllegalStateException if this stream, the array or the segment's arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     */
    public void copy(MemorySegment source, DeviceArray<?> target) {
        copy(target, Objects.requireNonNull(source, "source"), true);
    }

    /**
     * Queues a copy to pinned memory, which is complete once this stream has been waited for.
     *
     * @param source an array of this stream's device
     * @param target {@linkplain Device#allocatePinned pinned memory} of the source's size; for a GPU's stream, from a GPU
     * @throws IllegalArgumentException if the memory or the array is not as described, the memory is read-only, or the array wraps a segment
     * @throws IllegalStateException if this stream, the array or the segment's arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     */
    public void copy(DeviceArray<?> source, MemorySegment target) {
        copy(source, Objects.requireNonNull(target, "target"), false);
    }

    /**
     * Queues the setting of every element.
     *
     * @param array an array of this stream's device, or a slice of one
     * @param value the new value
     * @throws IllegalArgumentException if the array is of another device, or wraps a segment
     * @throws IllegalStateException if this stream or the array is closed
     */
    public void fill(FloatArray array, float value) {
        array.fill(this, value);
    }

    /**
     * Queues the setting of every element.
     *
     * @param array an array of this stream's device, or a slice of one
     * @param value the new value
     * @throws IllegalArgumentException if the array is of another device, or wraps a segment
     * @throws IllegalStateException if this stream or the array is closed
     */
    public void fill(DoubleArray array, double value) {
        array.fill(this, value);
    }

    /**
     * Queues the setting of every element.
     *
     * @param array an array of this stream's device, or a slice of one
     * @param value the new value
     * @throws IllegalArgumentException if the array is of another device, or wraps a segment
     * @throws IllegalStateException if this stream or the array is closed
     */
    public void fill(IntArray array, int value) {
        array.fill(this, value);
    }

    /**
     * Queues the setting of every element.
     *
     * @param array an array of this stream's device, or a slice of one
     * @param value the new value
     * @throws IllegalArgumentException if the array is of another device, or wraps a segment
     * @throws IllegalStateException if this stream or the array is closed
     */
    public void fill(LongArray array, long value) {
        array.fill(this, value);
    }

    /**
     * Queues the setting of every element.
     *
     * @param array an array of this stream's device, or a slice of one
     * @param value the new value
     * @throws IllegalArgumentException if the array is of another device, or wraps a segment
     * @throws IllegalStateException if this stream or the array is closed
     */
    public void fill(ShortArray array, short value) {
        array.fill(this, value);
    }

    /**
     * Queues the setting of every element.
     *
     * @param array an array of this stream's device, or a slice of one
     * @param value the new value
     * @throws IllegalArgumentException if the array is of another device, or wraps a segment
     * @throws IllegalStateException if this stream or the array is closed
     */
    public void fill(ByteArray array, byte value) {
        array.fill(this, value);
    }

    /**
     * Queues the setting of every element.
     *
     * @param array an array of this stream's device, or a slice of one
     * @param value the new value
     * @throws IllegalArgumentException if the array is of another device, or wraps a segment
     * @throws IllegalStateException if this stream or the array is closed
     */
    public void fill(HalfArray array, float value) {
        array.fill(this, value);
    }

    /**
     * Queues the setting of every element.
     *
     * @param array an array of this stream's device, or a slice of one
     * @param value the new value
     * @throws IllegalArgumentException if the array is of another device, or wraps a segment
     * @throws IllegalStateException if this stream or the array is closed
     */
    public void fill(BFloat16Array array, float value) {
        array.fill(this, value);
    }

    /**
     * Queues the work of a recording. On CUDA that is one launch of a graph.
     *
     * @param recording a recording of this stream's device
     * @throws IllegalArgumentException if the recording is of another device
     * @throws IllegalStateException if this stream or the recording is closed
     */
    public void replay(Recording recording) {
        try {
            stream("replay a recording").replay(recording.script());
        } finally {
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(recording);
        }
    }

    /**
     * {@return an event that is done when the work that has been queued so far is}
     *
     * @throws IllegalStateException if this stream is closed
     */
    public DeviceEvent recordEvent() {
        try {
            return new DeviceEvent(device, stream("have events").recordEvent(true));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Holds this stream's later work back until an event of any stream is done. The caller does not wait, unless this is
     * a GPU's stream and the event is of another kind of device.
     *
     * <p>If the work before the event faulted, this stream has that fault too, and its later work may or may not run.
     *
     * @param event the event to wait for
     * @throws IllegalStateException if this stream or the event is closed
     */
    public void waitFor(DeviceEvent event) {
        try {
            stream("wait for an event").waitFor(event.event());
        } finally {
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(event);
        }
    }

    /**
     * {@return a future that completes when the work that has been queued so far has run, or with its fault} The fault
     * stays with the stream until {@link #sync}. Cancelling the future does not stop the work.
     *
     * @throws IllegalStateException if this stream is closed
     */
    public CompletableFuture<@Nullable Void> completion() {
        Event event = stream("be waited for").recordEvent(false);
        try {
            return event.completion();
        } finally {
            event.close();
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Waits for the work that has been queued so far. If an item faulted, it throws what a blocking launch would have, and
     * the stream runs the work that is queued from then on.
     *
     * @throws IllegalStateException if this stream is closed, or the caller is a kernel on {@code jvm}
     * @throws DeviceException if the device fails
     */
    public void sync() {
        try {
            stream("be waited for").sync();
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Refuses new work, waits for what is queued, and throws a fault that no wait has thrown. Closing it again does
     * nothing. The device's {@linkplain Device#defaultStream default stream} only waits, and stays open.
     */
    @Override
    public void close() {
        if (!(sink instanceof Stream stream)) {
            return;
        }
        if (cleanable == null) {
            if (device.launcher().isOpen()) {
                stream.sync();
            }
            return;
        }
        try {
            stream.closeAndWait();
        } finally {
            cleanable.clean();
        }
    }

    /** {@return text such as {@code a stream of cuda:0}} */
    @Override
    public String toString() {
        return "a stream of " + device.name();
    }

    @Override
    Sink sink() {
        return sink;
    }

    private void copy(DeviceArray<?> array, MemorySegment pinned, boolean toArray) {
        try {
            device.launcher().copies().withPinned(sink, array.allocation(), pinned, toArray);
        } finally {
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(array);
            Reference.reachabilityFence(pinned);
        }
    }

    private Stream stream(String action) {
        if (sink instanceof Stream stream) {
            return stream;
        }
        throw new IllegalStateException("A stream that makes a recording cannot " + action);
    }
}
