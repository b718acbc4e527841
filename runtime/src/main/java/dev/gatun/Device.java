package dev.gatun;

import dev.gatun.jit.ir.Element;
import dev.gatun.jit.ir.Space;
import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.launch.Allocation;
import dev.gatun.runtime.launch.Cleanup;
import dev.gatun.runtime.launch.Launcher;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Map;
import java.util.Objects;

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
public final class Device implements AutoCloseable {
    private static final KernelOption[] NO_OPTIONS = {};

    private final Backend backend;
    private final Launcher launcher;
    private final Cleaner.Cleanable cleanable;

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
     * <a href="#launches">Launches</a> a kernel over the indices from 0 to {@code n - 1}, and waits for it.
     *
     * @param n the number of items
     * @param kernel what to do for each item
     * @throws IllegalArgumentException if {@code n} is negative or above {@link Integer#MAX_VALUE}, or the kernel uses an array of another device
     * @throws IllegalStateException if this device, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public void forEach(long n, IndexKernel kernel) {
        forEach(n, kernel, NO_OPTIONS);
    }

    /**
     * <a href="#launches">Launches</a> a kernel over the indices from 0 to {@code n - 1} with options, and waits for it.
     *
     * @param n the number of items
     * @param kernel what to do for each item
     * @param options what the compiler may give up for speed
     * @throws IllegalArgumentException if {@code n} is negative or above {@link Integer#MAX_VALUE}, or the kernel uses an array of another device
     * @throws IllegalStateException if this device, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public void forEach(long n, IndexKernel kernel, KernelOption... options) {
        if (n > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(n + " items are too many for an int index: use forEachLong");
        }
        run(kernel, Space.LINE, notNegative("number of items", n), 1, 1, options);
    }

    /**
     * <a href="#launches">Launches</a> a kernel over a rectangle, and waits for it.
     *
     * @param width the number of columns; neighbours in memory should be neighbours in a row
     * @param height the number of rows
     * @param kernel what to do for each item
     * @throws IllegalArgumentException if an extent is negative or above {@link Integer#MAX_VALUE}, or the kernel uses an array of another device
     * @throws IllegalStateException if this device, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public void forEach(long width, long height, IndexKernel2D kernel) {
        forEach(width, height, kernel, NO_OPTIONS);
    }

    /**
     * <a href="#launches">Launches</a> a kernel over a rectangle with options, and waits for it.
     *
     * @param width the number of columns; neighbours in memory should be neighbours in a row
     * @param height the number of rows
     * @param kernel what to do for each item
     * @param options what the compiler may give up for speed
     * @throws IllegalArgumentException if an extent is negative or above {@link Integer#MAX_VALUE}, or the kernel uses an array of another device
     * @throws IllegalStateException if this device, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public void forEach(long width, long height, IndexKernel2D kernel, KernelOption... options) {
        run(kernel, Space.PLANE, intExtent("width", width), intExtent("height", height), 1, options);
    }

    /**
     * <a href="#launches">Launches</a> a kernel over a box, and waits for it.
     *
     * @param width the number of columns; neighbours in memory should be neighbours in a row
     * @param height the number of rows
     * @param depth the number of layers
     * @param kernel what to do for each item
     * @throws IllegalArgumentException if an extent is negative or above {@link Integer#MAX_VALUE}, their product is above {@link Long#MAX_VALUE}, or the kernel uses an array of another device
     * @throws IllegalStateException if this device, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public void forEach(long width, long height, long depth, IndexKernel3D kernel) {
        forEach(width, height, depth, kernel, NO_OPTIONS);
    }

    /**
     * <a href="#launches">Launches</a> a kernel over a box with options, and waits for it.
     *
     * @param width the number of columns; neighbours in memory should be neighbours in a row
     * @param height the number of rows
     * @param depth the number of layers
     * @param kernel what to do for each item
     * @param options what the compiler may give up for speed
     * @throws IllegalArgumentException if an extent is negative or above {@link Integer#MAX_VALUE}, their product is above {@link Long#MAX_VALUE}, or the kernel uses an array of another device
     * @throws IllegalStateException if this device, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public void forEach(long width, long height, long depth, IndexKernel3D kernel, KernelOption... options) {
        long layer = intExtent("width", width) * intExtent("height", height);
        if (intExtent("depth", depth) > 0 && layer > Long.MAX_VALUE / depth) {
            throw new IllegalArgumentException(
                    "A range of " + width + " x " + height + " x " + depth + " has more items than a long can count");
        }
        run(kernel, Space.VOLUME, width, height, depth, options);
    }

    /**
     * <a href="#launches">Launches</a> a kernel over the {@code long} indices from 0 to {@code n - 1}, and waits for it.
     *
     * @param n the number of items
     * @param kernel what to do for each item
     * @throws IllegalArgumentException if {@code n} is negative, or the kernel uses an array of another device
     * @throws IllegalStateException if this device, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public void forEachLong(long n, LongIndexKernel kernel) {
        forEachLong(n, kernel, NO_OPTIONS);
    }

    /**
     * <a href="#launches">Launches</a> a kernel over the {@code long} indices from 0 to {@code n - 1} with options, and waits for it.
     *
     * @param n the number of items
     * @param kernel what to do for each item
     * @param options what the compiler may give up for speed
     * @throws IllegalArgumentException if {@code n} is negative, or the kernel uses an array of another device
     * @throws IllegalStateException if this device, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public void forEachLong(long n, LongIndexKernel kernel, KernelOption... options) {
        run(kernel, Space.LONG_LINE, notNegative("number of items", n), 1, 1, options);
    }

    /**
     * <a href="#launches">Launches</a> a kernel over groups of items that can work together, and waits for it.
     *
     * @param grid the number of groups and the size of each
     * @param kernel what to do for each item
     * @throws IllegalArgumentException if a group has more than {@link #maxGroupSize()} items or needs more than {@link #maxSharedBytes()} of shared arrays, or the kernel uses an array of another device
     * @throws IllegalStateException if this device, or an array that the kernel uses, is closed, or items wait for each other at different places
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public void launch(Grid grid, GroupKernel kernel) {
        launch(grid, kernel, NO_OPTIONS);
    }

    /**
     * <a href="#launches">Launches</a> a kernel over groups of items with options, and waits for it.
     *
     * @param grid the number of groups and the size of each
     * @param kernel what to do for each item
     * @param options what the compiler may give up for speed
     * @throws IllegalArgumentException if a group has more than {@link #maxGroupSize()} items or needs more than {@link #maxSharedBytes()} of shared arrays, or the kernel uses an array of another device
     * @throws IllegalStateException if this device, or an array that the kernel uses, is closed, or items wait for each other at different places
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public void launch(Grid grid, GroupKernel kernel, KernelOption... options) {
        Groups groups = grid.groups();
        if (groups.size() > maxGroupSize()) {
            throw new IllegalArgumentException("A group of " + grid.describeSize()
                    + " items is too large: the limit on " + name() + " is " + maxGroupSize());
        }
        try {
            launcher.launch(Objects.requireNonNull(kernel, "kernel"), groups, KernelOption.bits(options));
        } finally {
            Reference.reachabilityFence(this);
        }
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
     * Refuses new work, waits for the launches that have begun, then closes this device's arrays and releases its code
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

    private void run(Object kernel, Space space, long width, long height, long depth, KernelOption[] options) {
        try {
            launcher.forEach(
                    Objects.requireNonNull(kernel, "kernel"), space, width, height, depth, KernelOption.bits(options));
        } finally {
            Reference.reachabilityFence(this);
        }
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

    private static long intExtent(String what, long extent) {
        if (extent > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("The " + what + " is too large for an int index: " + extent);
        }
        return notNegative(what, extent);
    }

    private static long notNegative(String what, long size) {
        if (size < 0) {
            throw new IllegalArgumentException("The " + what + " is negative: " + size);
        }
        return size;
    }
}
