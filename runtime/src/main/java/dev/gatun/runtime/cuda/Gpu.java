package dev.gatun.runtime.cuda;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.DeviceStream;
import dev.gatun.LaunchTarget;
import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.runtime.backend.Step;
import dev.gatun.runtime.launch.ApiTypes;
import dev.gatun.runtime.launch.Bridge;
import dev.gatun.runtime.launch.Inventory;
import dev.gatun.runtime.launch.Launcher;
import dev.gatun.runtime.launch.Order;
import dev.gatun.runtime.launch.Pinned;
import dev.gatun.runtime.launch.Sink;
import dev.gatun.runtime.modes.ProcessScope;
import dev.gatun.runtime.stream.Stream;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An open {@code cuda:N} device as foreign code needs it. It keeps the device reachable. */
public final class Gpu {
    private final Device device;
    private final ApiTypes types;
    private final Launcher launcher;
    private final CudaBackend backend;

    /** Throws if the device is of another kind. */
    public Gpu(Device device) {
        this.device = device;
        types = Bridge.types(device);
        launcher = types.launcherOf(device);
        if (!(launcher.backend() instanceof CudaBackend cuda)) {
            String absent = Device.unavailable().get("cuda");
            throw new IllegalArgumentException("CUDA's own features need a device cuda:N, not " + device.name()
                    + (absent == null ? "" : ". There is none here: " + absent));
        }
        backend = cuda;
    }

    public Device device() {
        return device;
    }

    public int attribute(int attribute) {
        return whileOpen(() -> {
            context().enter();
            return Driver.attribute(backend.device(), attribute);
        });
    }

    public int driverVersion() {
        return whileOpen(() -> Queries.integer(context(), "cuDriverGetVersion", Cuda::cuDriverGetVersion));
    }

    /** The free bytes, and all bytes. */
    public long[] memory() {
        return whileOpen(() -> Queries.pair(context(), "cuMemGetInfo_v2", Cuda::cuMemGetInfo_v2));
    }

    public MemorySegment contextHandle() {
        return whileOpen(() -> {
            context().enter();
            return context().handle();
        });
    }

    public MemorySegment streamHandle(DeviceStream stream) {
        if (sinkOf(stream) instanceof Stream live) {
            return whileOpen(() -> {
                context().enter();
                return live.handle();
            });
        }
        throw new IllegalStateException("A stream that makes a recording has no handle. Use CudaDevice.enqueue.");
    }

    public void inContext(Runnable work) {
        whileOpen(() -> {
            OnCarrier.run(context(), work);
            return work;
        });
    }

    /** Holds the arrays until what the work queues has run. */
    public void enqueue(LaunchTarget target, Consumer<MemorySegment> work, DeviceArray<?>[] arrays) {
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
            submit(sink, order, new Callback(context(), work));
        } finally {
            launcher.endUse();
            Reference.reachabilityFence(target);
        }
    }

    private record Callback(Context context, Consumer<MemorySegment> work) implements Step.Foreign {
        @Override
        public void issue(MemorySegment stream) {
            OnCarrier.run(context, () -> work.accept(stream));
        }

        @Override
        public Step.Foreign frozen() {
            return this;
        }
    }

    /** Null for a blocking call. Throws if the target is not this device or one of its streams. */
    @Nullable
    Sink sinkOf(LaunchTarget target) {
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

    /** Holds pinned memory, which every GPU reaches at the host's address, and returns that. */
    static long hold(Order order, MemorySegment segment, String name) {
        if (segment.equals(MemorySegment.NULL)) {
            return 0;
        }
        Pinned pinned = Pinned.use(segment);
        if (pinned != null) {
            order.hold(pinned);
        }
        if (pinned == null || !(pinned.buffer() instanceof PinnedBuffer) || segment.isReadOnly()) {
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

    <T> T whileOpen(Supplier<T> work) {
        launcher.beginUse();
        try {
            return work.get();
        } finally {
            launcher.endUse();
            Reference.reachabilityFence(device);
        }
    }

    ApiTypes types() {
        return types;
    }

    Inventory inventory() {
        return launcher.inventory();
    }

    Context context() {
        return backend.context();
    }
}
