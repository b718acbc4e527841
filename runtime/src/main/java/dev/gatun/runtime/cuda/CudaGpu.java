package dev.gatun.runtime.cuda;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.DeviceStream;
import dev.gatun.LaunchTarget;
import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.runtime.backend.Step;
import dev.gatun.runtime.gpu.Gpu;
import dev.gatun.runtime.stream.Stream;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** An open {@code cuda:N} device as foreign code needs it. It keeps the device reachable. */
public final class CudaGpu extends Gpu {
    private final CudaBackend backend;

    /** Throws if the device is of another kind. */
    public CudaGpu(Device device) {
        super(device, CudaBackend.class, "CUDA", "cuda");
        backend = (CudaBackend) backend();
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
        enqueue(target, new Callback(context(), work), arrays);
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

    Context context() {
        return backend.context();
    }
}
