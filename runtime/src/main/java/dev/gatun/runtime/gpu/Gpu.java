package dev.gatun.runtime.gpu;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.LaunchTarget;
import dev.gatun.runtime.backend.Step;
import dev.gatun.runtime.launch.ApiTypes;
import dev.gatun.runtime.launch.Bridge;
import dev.gatun.runtime.launch.Inventory;
import dev.gatun.runtime.launch.Launcher;
import dev.gatun.runtime.launch.Order;
import dev.gatun.runtime.launch.Pinned;
import dev.gatun.runtime.launch.Sink;
import dev.gatun.runtime.modes.ProcessScope;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An open GPU as foreign code needs it. It keeps the device reachable. */
public class Gpu {
    private final Device device;
    private final ApiTypes types;
    private final Launcher launcher;
    private final GpuBackend backend;

    /**
     * Throws if the device is of another kind.
     *
     * @param driver such as {@code CUDA}
     * @param prefix of the names of its devices
     */
    protected Gpu(Device device, Class<? extends GpuBackend> kind, String driver, String prefix) {
        this.device = device;
        types = Bridge.types(device);
        launcher = types.launcherOf(device);
        if (!kind.isInstance(launcher.backend())) {
            String absent = Device.unavailable().get(prefix);
            throw new IllegalArgumentException(driver + "'s own features need a device " + prefix + ":N, not "
                    + device.name() + (absent == null ? "" : ". There is none here: " + absent));
        }
        backend = (GpuBackend) launcher.backend();
    }

    public Device device() {
        return device;
    }

    protected final GpuBackend backend() {
        return backend;
    }

    /** Holds the arrays until what the work queues has run. */
    protected final void enqueue(LaunchTarget target, Step.Foreign work, DeviceArray<?>[] arrays) {
        Sink sink = sinkOf(target);
        launcher.beginUse();
        try {
            Order order = sink == null ? new Order() : sink.begin();
            try {
                for (DeviceArray<?> array : arrays) {
                    hold(order, Objects.requireNonNull(array, "array"), "an array of foreign work");
                }
            } catch (Throwable thrown) {
                discard(sink, order);
                throw thrown;
            }
            submit(sink, order, work);
        } finally {
            launcher.endUse();
            Reference.reachabilityFence(target);
        }
    }

    /** Null for a blocking call. Throws if the target is not this device or one of its streams. */
    protected final @Nullable Sink sinkOf(LaunchTarget target) {
        if (!device.equals(Objects.requireNonNull(target, "stream").device())) {
            throw new IllegalArgumentException("Work for " + device + " cannot go to " + target
                    + ", which is of another device. Each Device.open gives a device of its own.");
        }
        return types.sinkOf(target);
    }

    /** Returns the array's address. */
    long hold(Order order, DeviceArray<?> array, String name) {
        return order.hold(Objects.requireNonNull(types.allocationOf(array)), launcher.inventory(), name);
    }

    /** Holds pinned memory, which the GPU reaches at the host's address, and returns that. */
    long hold(Order order, MemorySegment segment, String name) {
        if (segment.equals(MemorySegment.NULL)) {
            return 0;
        }
        Pinned pinned = Pinned.use(segment);
        if (pinned != null) {
            order.hold(pinned);
        }
        if (pinned == null || !backend.reachesPinned(pinned.buffer()) || segment.isReadOnly()) {
            throw new IllegalArgumentException(
                    "A kernel cannot use " + name
                            + ": a segment must be writable, and come from a GPU's allocatePinned. Pass any other pointer as a long.");
        }
        return segment.address();
    }

    /** Takes the order over. Without a sink it waits for the work. */
    void submit(@Nullable Sink sink, Order order, Step.Foreign work) {
        if (sink != null) {
            order.step().setForeign(work);
            sink.submit(order);
            return;
        }
        try {
            if (launcher.modes().executes(ProcessScope.current())) {
                backend.run(work);
            }
        } finally {
            order.release();
        }
    }

    static void discard(@Nullable Sink sink, Order order) {
        if (sink == null) {
            order.release();
        } else {
            sink.discard(order);
        }
    }

    public <T> T whileOpen(Supplier<T> work) {
        launcher.beginUse();
        try {
            return work.get();
        } finally {
            launcher.endUse();
            Reference.reachabilityFence(device);
        }
    }

    public ApiTypes types() {
        return types;
    }

    public Inventory inventory() {
        return launcher.inventory();
    }
}
