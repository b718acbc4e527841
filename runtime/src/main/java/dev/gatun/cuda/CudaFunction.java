package dev.gatun.cuda;

import dev.gatun.Grid;
import dev.gatun.LaunchTarget;
import dev.gatun.runtime.cuda.CudaGpu;
import dev.gatun.runtime.cuda.ForeignFunction;
import dev.gatun.runtime.stub.UntypedCalls;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One kernel of a {@link CudaModule}. It is thread-safe. Every method but {@link #symbol()} throws {@link
 * IllegalStateException} once the module is closed.
 */
public final class CudaFunction {
    /** The attributes of a kernel, named as {@code CU_FUNC_ATTRIBUTE_...} in {@code cuda.h}. */
    public enum Attribute {
        /** The most items in a group, which its registers or launch bounds may put below the GPU's limit. */
        MAX_THREADS_PER_BLOCK(0),
        /** The bytes of its own shared variables. */
        SHARED_SIZE_BYTES(1),
        /** The bytes of constant memory that it needs. */
        CONST_SIZE_BYTES(2),
        /** The bytes of local memory for each item. */
        LOCAL_SIZE_BYTES(3),
        /** The registers for each item. */
        NUM_REGS(4),
        /** The architecture of its PTX, such as 90. */
        PTX_VERSION(5),
        /** The architecture of its machine code, such as 90. */
        BINARY_VERSION(6),
        /** The most dynamic shared bytes so far. A launch that asks for more raises it. */
        MAX_DYNAMIC_SHARED_SIZE_BYTES(8),
        /** The percentage of the first-level cache that it prefers as shared memory, or -1. It can be set. */
        PREFERRED_SHARED_MEMORY_CARVEOUT(9),
        /** Whether its clusters may be larger than every GPU allows. It can be set. */
        NON_PORTABLE_CLUSTER_SIZE_ALLOWED(14);

        private final int code;

        Attribute(int code) {
            this.code = code;
        }

        /** {@return the {@code CUfunction_attribute}} */
        public int code() {
            return code;
        }
    }

    private final ForeignFunction function;
    private final CudaGpu gpu;
    private final UntypedCalls calls;

    CudaFunction(ForeignFunction function, CudaGpu gpu) {
        this.function = function;
        this.gpu = gpu;
        this.calls = new UntypedCalls(function);
    }

    /** {@return its name in the module, which is mangled unless it is {@code extern "C"}} */
    public String symbol() {
        return function.symbol().symbol();
    }

    /**
     * {@return the value of an attribute}
     *
     * @param attribute which one
     */
    public int attribute(Attribute attribute) {
        return function.attribute(attribute.code);
    }

    /**
     * Changes an attribute for all later launches.
     *
     * @param attribute which one
     * @param value its new value
     * @throws CudaException if the attribute cannot be set, or not to that value
     */
    public void setAttribute(Attribute attribute, int value) {
        function.setAttribute(attribute.code, value);
    }

    /**
     * {@return how many groups of this kernel one multiprocessor can hold at once}
     *
     * @param groupSize the number of items in a group
     * @param sharedBytes each group's dynamic shared memory
     * @throws IllegalArgumentException if the size is not positive, or the bytes are negative or past the limit
     */
    public int activeGroupsPerMultiprocessor(int groupSize, int sharedBytes) {
        return function.activeGroups(groupSize, sharedBytes);
    }

    /**
     * {@return the share of a multiprocessor's warps that this kernel can keep resident, from 0 to 1}
     *
     * @param groupSize the number of items in a group
     * @param sharedBytes each group's dynamic shared memory
     * @throws IllegalArgumentException if the size is not positive, or the bytes are negative or past the limit
     */
    public double occupancy(int groupSize, int sharedBytes) {
        int warp = gpu.device().subgroupSize();
        double warps = (double) activeGroupsPerMultiprocessor(groupSize, sharedBytes) * Math.ceilDiv(groupSize, warp);
        return warps * warp / gpu.attribute(CudaAttribute.MAX_THREADS_PER_MULTIPROCESSOR.code());
    }

    /**
     * {@return the group size with the highest occupancy, and the fewest such groups that fill the GPU} That suits a kernel
     * whose items stride through their data.
     *
     * @param sharedBytes each group's dynamic shared memory
     * @throws IllegalArgumentException if the bytes are negative or past the limit
     */
    public Grid fullestGrid(int sharedBytes) {
        long[] grid = function.fullestGrid(sharedBytes);
        return Grid.of(grid[0], (int) grid[1]);
    }

    /**
     * Launches this kernel as a {@linkplain CudaModule#bind stub} does, with the same checks at each launch. It allocates, and is
     * slower than a stub.
     *
     * @param target a stream to queue on, or the device, to wait for the kernel
     * @param grid the groups
     * @param sharedBytes each group's dynamic shared memory
     * @param arguments boxed primitives, device arrays, records, and null for the null pointer
     * @throws IllegalArgumentException if the arguments do not match the kernel's parameters, the grid or the bytes are past its limits, or an array or the target is of another device
     * @throws IllegalStateException if an array or the target is closed
     */
    public void launch(LaunchTarget target, Grid grid, int sharedBytes, @Nullable Object... arguments) {
        calls.launch(target, grid, sharedBytes, arguments);
    }

    /** {@return the {@code CUfunction}, which is valid while the module is open and this is reachable} */
    public MemorySegment handle() {
        return function.handle();
    }

    /** {@return its name in C++, and its module} */
    @Override
    public String toString() {
        return function.toString();
    }
}
