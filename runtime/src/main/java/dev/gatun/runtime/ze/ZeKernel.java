package dev.gatun.runtime.ze;

import dev.gatun.bindings.ze.Ze;
import dev.gatun.bindings.ze.ze_group_count_t;
import dev.gatun.bindings.ze.ze_kernel_properties_t;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.ReentrantLock;

/** A Level Zero kernel. Its arguments and group size are its own state, so a launch has it locked from the first to the append. */
final class ZeKernel {
    final ReentrantLock lock = new ReentrantLock();

    private final ZeContext context;
    private final MemorySegment handle;
    private final MemorySegment counts = Arena.ofAuto().allocate(ze_group_count_t.layout());

    ZeKernel(ZeContext context, MemorySegment handle) {
        this.context = context;
        this.handle = handle;
    }

    /** Addresses come inside structs, where the driver does not look for memory to make resident. */
    void allowIndirectAccess() {
        int all = Ze.ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST()
                | Ze.ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE()
                | Ze.ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED();
        context.check("zeKernelSetIndirectAccess", Ze.zeKernelSetIndirectAccess(handle, all));
    }

    /** Returns a {@code ze_kernel_properties_t}. */
    MemorySegment properties(Arena arena) {
        MemorySegment properties =
                Calls.struct(arena, ze_kernel_properties_t.layout(), Ze.ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES());
        context.check("zeKernelGetProperties", Ze.zeKernelGetProperties(handle, properties));
        return properties;
    }

    /** For a pointer to shared memory, the size is that of the memory and the value is null. */
    void setArgument(int index, long bytes, MemorySegment value) {
        context.check("zeKernelSetArgumentValue", Ze.zeKernelSetArgumentValue(handle, index, bytes, value));
    }

    void setGroupSize(int x, int y, int z) {
        context.check("zeKernelSetGroupSize", Ze.zeKernelSetGroupSize(handle, x, y, z));
    }

    void append(MemorySegment list, int countX, int countY, int countZ) {
        ze_group_count_t.groupCountX(counts, countX);
        ze_group_count_t.groupCountY(counts, countY);
        ze_group_count_t.groupCountZ(counts, countZ);
        context.check(
                "zeCommandListAppendLaunchKernel",
                Ze.zeCommandListAppendLaunchKernel(list, handle, counts, MemorySegment.NULL, 0, MemorySegment.NULL));
    }

    void destroy() {
        context.warn("zeKernelDestroy", Ze.zeKernelDestroy(handle));
    }
}
