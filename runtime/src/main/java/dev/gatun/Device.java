package dev.gatun;

import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.launch.Bridge;
import dev.gatun.runtime.launch.Cleanup;
import dev.gatun.runtime.launch.Launcher;
import dev.gatun.runtime.launch.Sink;
import dev.gatun.runtime.store.Store;
import dev.gatun.runtime.stream.Script;
import dev.gatun.runtime.stream.Stream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A processor that runs kernels, with its memory. The {@linkplain dev.gatun package's page} is the introduction.
 *
 * <table class="striped">
 *   <caption>Devices</caption>
 *   <tr><th>Name</th><th>Runs kernels as</th><th>Needs</th></tr>
 *   <tr><td>{@code cuda:N}</td><td>PTX on the Nth NVIDIA GPU</td><td>a driver for CUDA 12.0 or later</td></tr>
 *   <tr><td>{@code cpu}</td><td>SIMD code on all cores</td><td>Linux on x86-64 with AVX2</td></tr>
 *   <tr><td>{@code jvm}</td><td>plain Java on all cores; it refuses no kernel code</td><td>nothing</td></tr>
 * </table>
 *
 * <p>A device is thread-safe. Each one that is opened is independent of the others, even under the same name. One that
 * becomes unreachable, with all its arrays, is closed some time later.
 *
 * <h2 id="launches">Launches</h2>
 *
 * Each {@code forEach} and {@code launch} method runs its kernel once for every item of a range, in any order, and returns when all have
 * run. A range without items does nothing. If an item faults, the launch throws what the JVM would throw for it, and
 * other items may or may not have run; what they wrote to Java arrays is kept.
 *
 * <p>Launches that write the same Java array take turns. On {@code jvm}, a kernel that the other devices would refuse
 * counts as writing every Java array that it captures directly, and a launch from inside a kernel does not wait for a
 * turn.
 */
public final class Device extends LaunchTarget implements AutoCloseable {

    private final Backend backend;
    private final Launcher launcher;
    private final Cleaner.Cleanable cleanable;
    private final AtomicReference<@Nullable DeviceStream> defaultStream = new AtomicReference<>();

    Device(Backend backend) {
        this(-1, backend);
    }

    /** The limit comes first, so that a bad one is found before a back end is open. */
    Device(long cacheBytes, Backend backend) {
        this(cacheBytes, Store.NONE, backend);
    }

    Device(long cacheBytes, Store store, Backend backend) {
        Bridge.install(PublicTypes.INSTANCE);
        this.backend = backend;
        this.launcher =
                new Launcher(backend, PublicTypes.INSTANCE, cacheBytes < 0 ? backend.cacheBytes() : cacheBytes, store);
        this.cleanable = Cleanup.closeWhenUnreachable(this, launcher);
    }

    /** {@return the devices of this machine, best first; never empty, since {@code jvm} is always there} */
    public static List<DeviceInfo> list() {
        return Catalog.list();
    }

    /** {@return for each back end that has no device on this machine, such as {@code cuda}, the reason} */
    public static Map<String, String> unavailable() {
        return Catalog.unavailable(DeviceOptions.defaults());
    }

    /**
     * Opens the device that the environment variable {@code GATUN_DEVICE} names or, if that is unset or empty, the first
     * of {@link #list()}.
     *
     * @return the open device
     * @throws IllegalArgumentException if {@code GATUN_DEVICE} is not a device's name
     * @throws DeviceException if the device that it names is absent, or the chosen device fails to open
     */
    public static Device best() {
        return best(DeviceOptions.defaults());
    }

    /**
     * Opens the same device as {@link #best()}, with options.
     *
     * @param options the device's settings
     * @return the open device
     * @throws IllegalArgumentException if {@code GATUN_DEVICE} is not a device's name
     * @throws DeviceException if the device that it names is absent, or the chosen device fails to open
     */
    public static Device best(DeviceOptions options) {
        return new Device(
                options.cacheBytes(), options.store(), Catalog.best(System.getenv(Catalog.VARIABLE), options));
    }

    /**
     * Opens a device by name.
     *
     * @param name {@code cpu}, {@code jvm} or {@code cuda:N}; {@code cuda} means {@code cuda:0}
     * @return the open device
     * @throws IllegalArgumentException if the name has none of those forms
     * @throws DeviceException if this machine has no such device, with the reason, or it fails to open
     */
    public static Device open(String name) {
        return open(name, DeviceOptions.defaults());
    }

    /**
     * Opens a device by name, with options.
     *
     * @param name as for {@link #open(String)}
     * @param options the device's settings
     * @return the open device
     * @throws IllegalArgumentException if the name is not a device's
     * @throws DeviceException if this machine has no such device, with the reason, or it fails to open
     */
    public static Device open(String name, DeviceOptions options) {
        return new Device(
                options.cacheBytes(), options.store(), Catalog.open(Objects.requireNonNull(name, "name"), options));
    }

    /** {@return this device's name, such as {@code cuda:0}} */
    public String name() {
        return backend.name();
    }

    /** {@return this device's entry in {@link #list()}} */
    public DeviceInfo info() {
        return new DeviceInfo(backend.name(), backend.description());
    }

    /** {@return the most items that a group may have} */
    public int maxGroupSize() {
        return launcher.backend().maxGroupSize();
    }

    /** {@return the most bytes that the shared arrays of a group may take together} */
    public int maxSharedBytes() {
        return backend.maxSharedBytes();
    }

    /** {@return the number of items in a full {@link Subgroup}} */
    public int subgroupSize() {
        return backend.subgroupSize();
    }

    /** {@return whether it has memory of its own, as {@code cuda:N} and {@code ze:N} do and {@code cpu} and {@code jvm} do not} */
    public boolean isGpu() {
        return !backend.sharesHostMemory();
    }

    /** {@return whether it multiplies {@link Tile}s on tensor cores, and copies to shared memory asynchronously} */
    public boolean hasTensorCores() {
        return backend.hasTensorCores();
    }

    /**
     * {@return a new stream, whose work runs in order and beside that of other streams}
     *
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device fails
     */
    public DeviceStream newStream() {
        return new DeviceStream(this, launcher.newStream(false), true);
    }

    /**
     * {@return the one stream that this device has of its own accord} It stays open as long as the device. Blocking calls
     * do not wait for its work, and its faults are not theirs.
     *
     * @throws IllegalStateException if this device is closed
     */
    public DeviceStream defaultStream() {
        DeviceStream stream = defaultStream.get();
        if (stream != null && launcher.isOpen()) {
            return stream;
        }
        Stream made = launcher.newStream(true);
        if (!defaultStream.compareAndSet(null, new DeviceStream(this, made, false))) {
            made.close();
        }
        return Objects.requireNonNull(defaultStream.get());
    }

    /**
     * Records launches, copies and fills, to be {@linkplain DeviceStream#replay replayed} any number of times. The kernels
     * are compiled now, and nothing runs.
     *
     * {@snippet :
     * try (Recording step = device.record(stream -> {
     *     stream.forEach(n, i -> v.set(i, v.get(i) + dt * force.get(i)));
     *     stream.forEach(n, i -> x.set(i, x.get(i) + dt * v.get(i)));
     * })) {
     *     for (int k = 0; k < 1000; k++) stream.replay(step);
     * }
     * }
     *
     * @param work is called once, with a stream that only takes note of its work. That stream cannot wait, allocate or have
     *     events, and is closed afterwards.
     * @return the recording, which holds the memory of its arrays until it is closed
     * @throws IllegalStateException if this device is closed
     */
    public Recording record(Consumer<? super DeviceStream> work) {
        Objects.requireNonNull(work, "work");
        Script script = launcher.newScript();
        try {
            work.accept(new DeviceStream(this, script, false));
            script.finish();
            return new Recording(this, script);
        } catch (Throwable thrown) {
            script.close();
            throw thrown;
        }
    }

    /** {@return this device} */
    @Override
    public Device device() {
        return this;
    }

    /**
     * {@return a new array of {@code float} zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public FloatArray floats(long length) {
        return allocate(FloatArray.class, length, true);
    }

    /**
     * {@return a copy of a Java array of {@code float} on this device}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public FloatArray floats(float[] values) {
        return copyOf(FloatArray.class, values);
    }

    /**
     * {@return a new array of {@code double} zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public DoubleArray doubles(long length) {
        return allocate(DoubleArray.class, length, true);
    }

    /**
     * {@return a copy of a Java array of {@code double} on this device}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public DoubleArray doubles(double[] values) {
        return copyOf(DoubleArray.class, values);
    }

    /**
     * {@return a new array of {@code int} zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public IntArray ints(long length) {
        return allocate(IntArray.class, length, true);
    }

    /**
     * {@return a copy of a Java array of {@code int} on this device}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public IntArray ints(int[] values) {
        return copyOf(IntArray.class, values);
    }

    /**
     * {@return a new array of {@code long} zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public LongArray longs(long length) {
        return allocate(LongArray.class, length, true);
    }

    /**
     * {@return a copy of a Java array of {@code long} on this device}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public LongArray longs(long[] values) {
        return copyOf(LongArray.class, values);
    }

    /**
     * {@return a new array of {@code short} zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public ShortArray shorts(long length) {
        return allocate(ShortArray.class, length, true);
    }

    /**
     * {@return a copy of a Java array of {@code short} on this device}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public ShortArray shorts(short[] values) {
        return copyOf(ShortArray.class, values);
    }

    /**
     * {@return a new array of {@code byte} zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public ByteArray bytes(long length) {
        return allocate(ByteArray.class, length, true);
    }

    /**
     * {@return a copy of a Java array of {@code byte} on this device}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public ByteArray bytes(byte[] values) {
        return copyOf(ByteArray.class, values);
    }

    /**
     * {@return a new array of binary16 zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public HalfArray halves(long length) {
        return allocate(HalfArray.class, length, true);
    }

    /**
     * {@return an array of binary16 numbers on this device, each the nearest to a {@code float}}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public HalfArray halves(float[] values) {
        return copyOf(HalfArray.class, HalfArray.encode(values));
    }

    /**
     * {@return a new array of bfloat16 zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public BFloat16Array bfloat16s(long length) {
        return allocate(BFloat16Array.class, length, true);
    }

    /**
     * {@return an array of bfloat16 numbers on this device, each the nearest to a {@code float}}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public BFloat16Array bfloat16s(float[] values) {
        return copyOf(BFloat16Array.class, BFloat16Array.encode(values));
    }

    /**
     * Makes an array that is a segment's memory, and follows its lifetime: once the arena is closed, using the array throws
     * {@link IllegalStateException}. Closing the array leaves the segment as it is.
     *
     * <p>{@code cpu} and {@code jvm} work on native memory in place. Other memory, and all on a GPU, is treated like a captured
     * Java array. Only a blocking launch can keep the segment alive, so streams and foreign kernels refuse such an array.
     *
     * @param <D> the array's class
     * @param type that class, such as {@code FloatArray.class}
     * @param segment the elements, in the machine's byte order
     * @return the array
     * @throws IllegalArgumentException if the segment's size or alignment is not a multiple of an element's size
     * @throws IllegalStateException if this device or the segment's arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     */
    public <D extends DeviceArray<?>> D wrap(Class<D> type, MemorySegment segment) {
        ArrayType<D> kind = ArrayType.of(type);
        return kind.around(
                this, launcher.allocator().wrap(type, kind.element(), Objects.requireNonNull(segment, "segment")));
    }

    /**
     * Makes an array of memory on this device that other code owns, such as a CUDA library's. Nothing is copied, and closing
     * the array frees nothing.
     *
     * <p>The caller vouches that the memory is there, and stays until the array is closed and the work that uses it has run.
     * Otherwise the JVM may crash, or the GPU be lost.
     *
     * @param <D> the array's class
     * @param type that class, such as {@code FloatArray.class}
     * @param address the first element's address: on a GPU a device pointer, and otherwise one of the host
     * @param length the number of elements
     * @return the array
     * @throws IllegalArgumentException if the length is negative, or the address is 0 or not aligned for an element
     * @throws IllegalStateException if this device is closed
     */
    public <D extends DeviceArray<?>> D unsafeWrap(Class<D> type, long address, long length) {
        ArrayType<D> kind = ArrayType.of(type);
        return kind.around(
                this, launcher.allocator().borrow(type, kind.element(), address, notNegative("length", length), null));
    }

    /**
     * Allocates zeroed memory of the host that streams can copy to and from, and that a GPU reads and writes at the full speed
     * of its bus. For a GPU the system cannot page it out, so it is scarce and slow to allocate: reuse it.
     *
     * <p>Memory from a GPU suits every device. The segment and its slices last as long as the arena, even if this device is closed first. The
     * arena may be closed while a copy is queued: the memory goes after that copy.
     *
     * @param bytes the size
     * @param arena the segment's arena
     * @return the segment, which is aligned to 64 bytes at least
     * @throws IllegalArgumentException if the size is negative
     * @throws IllegalStateException if this device or the arena is closed
     * @throws WrongThreadException if the arena is confined to another thread
     * @throws DeviceOutOfMemoryException if the host has too little memory
     */
    public MemorySegment allocatePinned(long bytes, Arena arena) {
        return launcher.allocator().allocatePinned(notNegative("size", bytes), Objects.requireNonNull(arena, "arena"));
    }

    /** {@return how much memory this device's arrays have, also after it is closed} */
    public MemoryUsage memoryUsage() {
        return launcher.allocator().usage();
    }

    /**
     * Gives back to the driver or the system the memory that this device keeps for later arrays and launches, so that other
     * libraries and processes can have it. Gatun does this by itself before it runs out of memory.
     *
     * @see DeviceOptions#withMemoryCache
     */
    public void trimMemory() {
        launcher.allocator().trim();
    }

    /**
     * Refuses new work, waits for the launches that have begun and for the work of its streams, then closes this device's arrays and releases its code
     * and threads. Closing it again does nothing more. Called from inside a kernel on {@code jvm}, it does not wait.
     */
    @Override
    public void close() {
        launcher.close();
        cleanable.clean();
        launcher.awaitDisposal();
    }

    /** {@return this device's name} */
    @Override
    public String toString() {
        return name();
    }

    @Override
    @Nullable
    Sink sink() {
        return null;
    }

    Launcher launcher() {
        return launcher;
    }

    <D extends DeviceArray<?>> D allocate(Class<D> type, long length, boolean zero) {
        ArrayType<D> kind = ArrayType.of(type);
        return kind.around(
                this, launcher.allocator().allocate(type, kind.element(), notNegative("length", length), zero));
    }

    private <A, D extends DeviceArray<A>> D copyOf(Class<D> type, A values) {
        D array = allocate(type, Array.getLength(values), false);
        try {
            array.copyFrom(values);
            return array;
        } catch (RuntimeException | Error e) {
            array.close();
            throw e;
        }
    }
}
