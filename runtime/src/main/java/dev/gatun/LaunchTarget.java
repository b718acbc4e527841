package dev.gatun;

import dev.gatun.jit.ir.Space;
import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.launch.Launcher;
import dev.gatun.runtime.launch.Sink;
import dev.gatun.runtime.stream.Stream;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where kernels are launched. A {@link Device} returns when the launch has ended, and throws its fault. A {@link
 * DeviceStream} returns at once, and throws the fault at its next {@link DeviceStream#sync}. Code that takes a {@code
 * LaunchTarget} serves both.
 *
 * <p>A kernel may use the device arrays of the target's device. On a device, but not on a stream, it may also use Java
 * arrays and memory segments. Misuse and a kernel that cannot be compiled are thrown at once by both.
 */
public abstract sealed class LaunchTarget permits Device, DeviceStream {
    private static final KernelOption[] NO_OPTIONS = {};

    LaunchTarget() {}

    /** {@return the device that runs the kernels} */
    public abstract Device device();

    /** What takes the launches, or null if they run at once. */
    abstract @Nullable Sink sink();

    /**
     * Launches a kernel over the indices from 0 to {@code n - 1}.
     *
     * @param n the number of items
     * @param kernel what to do for each item
     * @throws IllegalArgumentException if {@code n} is negative or above {@link Integer#MAX_VALUE}, or the kernel uses an array that it may not
     * @throws IllegalStateException if this target, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public final void forEach(long n, IndexKernel kernel) {
        forEach(n, kernel, NO_OPTIONS);
    }

    /**
     * Launches a kernel over the indices from 0 to {@code n - 1} with options.
     *
     * @param n the number of items
     * @param kernel what to do for each item
     * @param options what the compiler may give up for speed
     * @throws IllegalArgumentException if {@code n} is negative or above {@link Integer#MAX_VALUE}, or the kernel uses an array that it may not
     * @throws IllegalStateException if this target, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public final void forEach(long n, IndexKernel kernel, KernelOption... options) {
        if (n > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(n + " items are too many for an int index: use forEachLong");
        }
        run(kernel, Space.LINE, notNegative("number of items", n), 1, 1, options);
    }

    /**
     * Launches a kernel over a rectangle.
     *
     * @param width the number of columns; neighbours in memory should be neighbours in a row
     * @param height the number of rows
     * @param kernel what to do for each item
     * @throws IllegalArgumentException if an extent is negative or above {@link Integer#MAX_VALUE}, or the kernel uses an array that it may not
     * @throws IllegalStateException if this target, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public final void forEach(long width, long height, IndexKernel2D kernel) {
        forEach(width, height, kernel, NO_OPTIONS);
    }

    /**
     * Launches a kernel over a rectangle with options.
     *
     * @param width the number of columns; neighbours in memory should be neighbours in a row
     * @param height the number of rows
     * @param kernel what to do for each item
     * @param options what the compiler may give up for speed
     * @throws IllegalArgumentException if an extent is negative or above {@link Integer#MAX_VALUE}, or the kernel uses an array that it may not
     * @throws IllegalStateException if this target, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public final void forEach(long width, long height, IndexKernel2D kernel, KernelOption... options) {
        run(kernel, Space.PLANE, intExtent("width", width), intExtent("height", height), 1, options);
    }

    /**
     * Launches a kernel over a box.
     *
     * @param width the number of columns; neighbours in memory should be neighbours in a row
     * @param height the number of rows
     * @param depth the number of layers
     * @param kernel what to do for each item
     * @throws IllegalArgumentException if an extent is negative or above {@link Integer#MAX_VALUE}, their product is above {@link Long#MAX_VALUE}, or the kernel uses an array that it may not
     * @throws IllegalStateException if this target, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public final void forEach(long width, long height, long depth, IndexKernel3D kernel) {
        forEach(width, height, depth, kernel, NO_OPTIONS);
    }

    /**
     * Launches a kernel over a box with options.
     *
     * @param width the number of columns; neighbours in memory should be neighbours in a row
     * @param height the number of rows
     * @param depth the number of layers
     * @param kernel what to do for each item
     * @param options what the compiler may give up for speed
     * @throws IllegalArgumentException if an extent is negative or above {@link Integer#MAX_VALUE}, their product is above {@link Long#MAX_VALUE}, or the kernel uses an array that it may not
     * @throws IllegalStateException if this target, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public final void forEach(long width, long height, long depth, IndexKernel3D kernel, KernelOption... options) {
        long layer = intExtent("width", width) * intExtent("height", height);
        if (intExtent("depth", depth) > 0 && layer > Long.MAX_VALUE / depth) {
            throw new IllegalArgumentException(
                    "A range of " + width + " x " + height + " x " + depth + " has more items than a long can count");
        }
        run(kernel, Space.VOLUME, width, height, depth, options);
    }

    /**
     * Launches a kernel over the {@code long} indices from 0 to {@code n - 1}.
     *
     * @param n the number of items
     * @param kernel what to do for each item
     * @throws IllegalArgumentException if {@code n} is negative, or the kernel uses an array that it may not
     * @throws IllegalStateException if this target, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public final void forEachLong(long n, LongIndexKernel kernel) {
        forEachLong(n, kernel, NO_OPTIONS);
    }

    /**
     * Launches a kernel over the {@code long} indices from 0 to {@code n - 1} with options.
     *
     * @param n the number of items
     * @param kernel what to do for each item
     * @param options what the compiler may give up for speed
     * @throws IllegalArgumentException if {@code n} is negative, or the kernel uses an array that it may not
     * @throws IllegalStateException if this target, or an array that the kernel uses, is closed
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public final void forEachLong(long n, LongIndexKernel kernel, KernelOption... options) {
        run(kernel, Space.LONG_LINE, notNegative("number of items", n), 1, 1, options);
    }

    /**
     * Launches a kernel over groups of items that can work together.
     *
     * @param grid the number of groups and the size of each
     * @param kernel what to do for each item
     * @throws IllegalArgumentException if a group has more than {@link Device#maxGroupSize()} items or needs more than {@link Device#maxSharedBytes()} of shared arrays, or the kernel uses an array that it may not
     * @throws IllegalStateException if this target, or an array that the kernel uses, is closed, or items wait for each other at different places
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public final void launch(Grid grid, GroupKernel kernel) {
        launch(grid, kernel, NO_OPTIONS);
    }

    /**
     * Launches a kernel over groups of items with options.
     *
     * @param grid the number of groups and the size of each
     * @param kernel what to do for each item
     * @param options what the compiler may give up for speed
     * @throws IllegalArgumentException if a group has more than {@link Device#maxGroupSize()} items or needs more than {@link Device#maxSharedBytes()} of shared arrays, or the kernel uses an array that it may not
     * @throws IllegalStateException if this target, or an array that the kernel uses, is closed, or items wait for each other at different places
     * @throws KernelCompileException if the kernel cannot be compiled
     * @throws DeviceException if the device fails
     */
    public final void launch(Grid grid, GroupKernel kernel, KernelOption... options) {
        Groups groups = grid.groups();
        if (groups.size() > device().maxGroupSize()) {
            throw new IllegalArgumentException("A group of " + grid.describeSize()
                    + " items is too large: the limit on " + device().name() + " is " + device().maxGroupSize());
        }
        grid.checkPositions();
        try {
            device().launcher()
                    .launch(sink(), Objects.requireNonNull(kernel, "kernel"), groups, KernelOption.bits(options));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Makes an array for this target's later launches without clearing it, so its elements hold anything. On a stream it is ordered
     * as by {@link DeviceStream#allocate}. A recording keeps it, and every replay finds what the last one left.
     *
     * @param <D> the array's class
     * @param type that class, such as {@code FloatArray.class}
     * @param length the number of elements
     * @return the array, which may be closed as soon as the launches have been made
     * @throws IllegalArgumentException if the length is negative, or more than any machine can address
     * @throws IllegalStateException if this target is closed
     * @throws DeviceOutOfMemoryException if the device has too little memory
     */
    public final <D extends DeviceArray<?>> D scratch(Class<D> type, long length) {
        return sink() instanceof Stream
                ? ((DeviceStream) this).allocate(type, length, false)
                : device().allocate(type, length, false);
    }

    /** Launches one of Gatun's own kernels, which runs in every launch mode. */
    final void always(long n, LongIndexKernel kernel) {
        try {
            device().launcher().forEach(sink(), kernel, Space.LONG_LINE, n, 1, 1, Launcher.NEVER_DISCARDED);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private void run(Object kernel, Space space, long width, long height, long depth, KernelOption[] options) {
        try {
            device().launcher()
                    .forEach(
                            sink(),
                            Objects.requireNonNull(kernel, "kernel"),
                            space,
                            width,
                            height,
                            depth,
                            KernelOption.bits(options));
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private static long intExtent(String what, long extent) {
        if (extent > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("The " + what + " is too large for an int index: " + extent);
        }
        return notNegative(what, extent);
    }

    static long notNegative(String what, long size) {
        if (size < 0) {
            throw new IllegalArgumentException("The " + what + " is negative: " + size);
        }
        return size;
    }
}
