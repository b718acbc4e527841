package dev.gatun;

import dev.gatun.jit.ir.Element;
import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.launch.Allocation;
import dev.gatun.runtime.launch.Cleanup;
import dev.gatun.runtime.launch.Launcher;
import dev.gatun.runtime.launch.Sink;
import dev.gatun.runtime.stream.Script;
import dev.gatun.runtime.stream.Stream;
import java.lang.ref.Cleaner;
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
        this.backend = backend;
        this.launcher = new Launcher(backend, PublicTypes.INSTANCE);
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
        return new Device(Catalog.best(System.getenv(Catalog.VARIABLE), options));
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
        return new Device(Catalog.open(Objects.requireNonNull(name, "name"), options));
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
        return Groups.MAX_SIZE;
    }

    /** {@return the most bytes that the shared arrays of a group may take together} */
    public int maxSharedBytes() {
        return backend.maxSharedBytes();
    }

    /** {@return the number of items in a full {@link Subgroup}} */
    public int subgroupSize() {
        return backend.subgroupSize();
    }

    /**
     * {@return a new stream, whose work runs in order and beside that of other streams}
     *
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device fails
     */
    public DeviceStream newStream() {
        return new DeviceStream(this, launcher.newStream(), true);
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
        Stream made = launcher.newStream();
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
     * @throws DeviceException if the device is out of memory
     */
    public FloatArray floats(long length) {
        return new FloatArray(this, allocate(FloatArray.class, Element.FLOAT, length));
    }

    /**
     * {@return a copy of a Java array of {@code float} on this device}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public FloatArray floats(float[] values) {
        return filled(floats(values.length), values);
    }

    /**
     * {@return a new array of {@code double} zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public DoubleArray doubles(long length) {
        return new DoubleArray(this, allocate(DoubleArray.class, Element.DOUBLE, length));
    }

    /**
     * {@return a copy of a Java array of {@code double} on this device}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public DoubleArray doubles(double[] values) {
        return filled(doubles(values.length), values);
    }

    /**
     * {@return a new array of {@code int} zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public IntArray ints(long length) {
        return new IntArray(this, allocate(IntArray.class, Element.INT, length));
    }

    /**
     * {@return a copy of a Java array of {@code int} on this device}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public IntArray ints(int[] values) {
        return filled(ints(values.length), values);
    }

    /**
     * {@return a new array of {@code long} zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public LongArray longs(long length) {
        return new LongArray(this, allocate(LongArray.class, Element.LONG, length));
    }

    /**
     * {@return a copy of a Java array of {@code long} on this device}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public LongArray longs(long[] values) {
        return filled(longs(values.length), values);
    }

    /**
     * {@return a new array of {@code short} zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public ShortArray shorts(long length) {
        return new ShortArray(this, allocate(ShortArray.class, Element.SHORT, length));
    }

    /**
     * {@return a copy of a Java array of {@code short} on this device}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public ShortArray shorts(short[] values) {
        return filled(shorts(values.length), values);
    }

    /**
     * {@return a new array of {@code byte} zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public ByteArray bytes(long length) {
        return new ByteArray(this, allocate(ByteArray.class, Element.BYTE, length));
    }

    /**
     * {@return a copy of a Java array of {@code byte} on this device}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public ByteArray bytes(byte[] values) {
        return filled(bytes(values.length), values);
    }

    /**
     * {@return a new array of binary16 zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public HalfArray halves(long length) {
        return new HalfArray(this, allocate(HalfArray.class, Element.SHORT, length));
    }

    /**
     * {@return an array of binary16 numbers on this device, each the nearest to a {@code float}}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public HalfArray halves(float[] values) {
        short[] bits = HalfArray.encode(values);
        return filled(halves(bits.length), bits);
    }

    /**
     * {@return a new array of bfloat16 zeros on this device}
     *
     * @param length the number of elements
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public BFloat16Array bfloat16s(long length) {
        return new BFloat16Array(this, allocate(BFloat16Array.class, Element.SHORT, length));
    }

    /**
     * {@return an array of bfloat16 numbers on this device, each the nearest to a {@code float}}
     *
     * @param values the elements
     * @throws IllegalStateException if this device is closed
     * @throws DeviceException if the device is out of memory
     */
    public BFloat16Array bfloat16s(float[] values) {
        short[] bits = BFloat16Array.encode(values);
        return filled(bfloat16s(bits.length), bits);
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

    private Allocation allocate(Class<?> type, Element element, long length) {
        return launcher.allocate(type, element, notNegative("length", length));
    }

    private static <A, D extends DeviceArray<A>> D filled(D array, A values) {
        try {
            array.copyFrom(values);
            return array;
        } catch (RuntimeException | Error e) {
            array.close();
            throw e;
        }
    }
}
