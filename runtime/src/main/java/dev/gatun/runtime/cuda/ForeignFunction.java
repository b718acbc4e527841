package dev.gatun.runtime.cuda;

import dev.gatun.DeviceException;
import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.gpu.ForeignKernel;
import dev.gatun.runtime.image.Parameter;
import dev.gatun.runtime.image.Symbol;
import dev.gatun.runtime.launch.Resource;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A kernel of a {@link ForeignModule}, which it keeps reachable. */
public final class ForeignFunction implements ForeignKernel {
    /** The limits of every GPU that CUDA 12 supports. */
    private static final int MOST_GROUPS_ALONG_Y_OR_Z = 65_535;

    private static final int MOST_ITEMS_ALONG_Z = 64;

    private final ForeignModule module;
    private final Symbol symbol;
    private final MemorySegment handle;
    private final @Nullable List<Parameter> parameters;
    private final int maxGroupSize;
    private final int staticSharedBytes;
    private final ReentrantLock raising = new ReentrantLock();

    /** The dynamic shared bytes that the driver lets a launch have so far. */
    private volatile int allowedSharedBytes;

    /** The caller holds a use of the module. */
    ForeignFunction(ForeignModule module, Symbol symbol, MemorySegment handle, @Nullable List<Parameter> parameters) {
        this.module = module;
        this.symbol = symbol;
        this.handle = handle;
        this.parameters = parameters;
        maxGroupSize = attribute(Cuda.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK());
        staticSharedBytes = attribute(Cuda.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES());
        allowedSharedBytes = attribute(Cuda.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES());
    }

    @Override
    public Symbol symbol() {
        return symbol;
    }

    @Override
    public List<Parameter> parameters() {
        if (parameters == null) {
            throw new DeviceException(
                    "The parameters of " + this
                            + " cannot be checked: its fatbin is compressed, and the driver is older than CUDA 12.4. Load PTX or a cubin, or build with nvcc --no-compress.");
        }
        return parameters;
    }

    public MemorySegment handle() {
        return module.whileOpen(() -> handle);
    }

    public int attribute(int attribute) {
        return query("cuFuncGetAttribute", out -> Cuda.cuFuncGetAttribute(out, attribute, handle));
    }

    public void setAttribute(int attribute, int value) {
        raising.lock();
        try {
            query("cuFuncSetAttribute", _ -> Cuda.cuFuncSetAttribute(handle, attribute, value));
            if (attribute == Cuda.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES()) {
                allowedSharedBytes = value;
            }
        } finally {
            raising.unlock();
        }
    }

    public int activeGroups(int groupSize, int sharedBytes) {
        if (groupSize <= 0) {
            throw new IllegalArgumentException("A group cannot have " + groupSize + " items");
        }
        allowShared(sharedBytes);
        return query(
                "cuOccupancyMaxActiveBlocksPerMultiprocessor",
                out -> Cuda.cuOccupancyMaxActiveBlocksPerMultiprocessor(out, handle, groupSize, sharedBytes));
    }

    /** The fewest groups that fill the GPU, and the size of group that gives the highest occupancy. */
    public long[] fullestGrid(int sharedBytes) {
        allowShared(sharedBytes);
        return module.whileOpen(() -> Queries.pair(
                gpu().context(),
                "cuOccupancyMaxPotentialBlockSize",
                (groups, size) -> Cuda.cuOccupancyMaxPotentialBlockSize(
                        groups, size, handle, MemorySegment.NULL, sharedBytes, 0)));
    }

    @Override
    public String toString() {
        return symbol.name() + " in " + module;
    }

    @Override
    public Resource use() {
        return module.use();
    }

    @Override
    public CudaGpu gpu() {
        return module.gpu();
    }

    @Override
    public void check(Groups groups, int sharedBytes, MemorySegment arguments) {
        if (groups.size() > maxGroupSize || groups.sizeZ() > MOST_ITEMS_ALONG_Z) {
            throw new IllegalArgumentException("A group of " + groups.sizeX() + " x " + groups.sizeY() + " x "
                    + groups.sizeZ() + " items is too large for " + this + ": the limit is " + maxGroupSize + ", and "
                    + MOST_ITEMS_ALONG_Z + " along z");
        }
        if (Math.max(groups.countY(), groups.countZ()) > MOST_GROUPS_ALONG_Y_OR_Z) {
            throw new IllegalArgumentException(Math.max(groups.countY(), groups.countZ())
                    + " groups along y or z are too many for " + this + ": the limit is " + MOST_GROUPS_ALONG_Y_OR_Z);
        }
        allowShared(sharedBytes);
    }

    @Override
    public void queue(Groups groups, int sharedBytes, MemorySegment arguments, MemorySegment stream) {
        MemorySegment extra = MemorySegment.NULL;
        gpu().context().enter();
        Driver.check(
                "cuLaunchKernel",
                Cuda.cuLaunchKernel(
                        handle,
                        groups.countX(),
                        groups.countY(),
                        groups.countZ(),
                        groups.sizeX(),
                        groups.sizeY(),
                        groups.sizeZ(),
                        sharedBytes,
                        stream,
                        arguments,
                        extra));
    }

    /** More than 48 KiB has to be asked for. */
    private void allowShared(int bytes) {
        if (bytes >= 0 && bytes <= allowedSharedBytes) {
            return;
        }
        int limit = gpu().device().maxSharedBytes();
        if (bytes < 0 || bytes > limit - staticSharedBytes) {
            throw new IllegalArgumentException(
                    this + " cannot have " + bytes + " bytes of dynamic shared memory beside its own "
                            + staticSharedBytes + ": the limit on " + gpu().device() + " is " + limit);
        }
        raising.lock();
        try {
            if (bytes > allowedSharedBytes) {
                setAttribute(Cuda.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES(), bytes);
            }
        } finally {
            raising.unlock();
        }
    }

    private int query(String function, ToIntFunction<MemorySegment> call) {
        return module.whileOpen(() -> Queries.integer(gpu().context(), function, call));
    }
}
