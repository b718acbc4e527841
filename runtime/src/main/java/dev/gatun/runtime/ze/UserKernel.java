package dev.gatun.runtime.ze;

import dev.gatun.bindings.ze.ze_kernel_properties_t;
import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.gpu.ForeignKernel;
import dev.gatun.runtime.gpu.Gpu;
import dev.gatun.runtime.image.Parameter;
import dev.gatun.runtime.image.SpirvImage;
import dev.gatun.runtime.image.Symbol;
import dev.gatun.runtime.launch.Resource;
import java.lang.foreign.AddressLayout;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/** A kernel of a {@link UserModule}, which it keeps reachable. */
final class UserKernel implements ForeignKernel {
    private static final AddressLayout TO_INT = ValueLayout.ADDRESS.withTargetLayout(ValueLayout.JAVA_INT);

    /** Drivers number a dispatch's items along each dimension with 32 bits. */
    private static final long MOST_ITEMS = (1L << 32) - 1;

    private final UserModule module;
    private final Symbol symbol;
    private final SpirvImage.Kernel declared;
    private final ZeKernel kernel;
    private final int maxGroupSize;
    private final int ownSharedBytes;

    /** The group size that the kernel states, or zeros. */
    private final int[] required;

    UserKernel(UserModule module, Symbol symbol, SpirvImage.Kernel declared, ZeKernel kernel) {
        this.module = module;
        this.symbol = symbol;
        this.declared = declared;
        this.kernel = kernel;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment properties = kernel.properties(arena);
            int own = ze_kernel_properties_t.maxSubgroupSize(properties)
                    * ze_kernel_properties_t.maxNumSubgroups(properties);
            int limit = module.gpu().hardware().maxGroupSize();
            maxGroupSize = own > 0 ? Math.min(own, limit) : limit;
            ownSharedBytes = ze_kernel_properties_t.localMemSize(properties);
            required = new int[] {
                ze_kernel_properties_t.requiredGroupSizeX(properties),
                ze_kernel_properties_t.requiredGroupSizeY(properties),
                ze_kernel_properties_t.requiredGroupSizeZ(properties)
            };
        }
    }

    @Override
    public Symbol symbol() {
        return symbol;
    }

    @Override
    public List<Parameter> parameters() {
        return declared.parameters();
    }

    @Override
    public Gpu gpu() {
        return module.gpu();
    }

    @Override
    public boolean takesSharedBytes() {
        return false;
    }

    @Override
    public Resource use() {
        return module.use();
    }

    @Override
    public void check(Groups groups, int sharedBytes, MemorySegment arguments) {
        if (groups.size() > maxGroupSize) {
            throw new IllegalArgumentException(
                    describe(groups) + " is too large for " + this + ": the limit is " + maxGroupSize);
        }
        boolean other = groups.sizeX() != required[0] || groups.sizeY() != required[1] || groups.sizeZ() != required[2];
        if (required[0] > 0 && other && groups.size() > 0) {
            throw new IllegalArgumentException(describe(groups) + " does not suit " + this + ", which requires "
                    + required[0] + " x " + required[1] + " x " + required[2]);
        }
        long longest = Math.max(
                (long) groups.countX() * groups.sizeX(),
                Math.max((long) groups.countY() * groups.sizeY(), (long) groups.countZ() * groups.sizeZ()));
        if (longest > MOST_ITEMS) {
            throw new IllegalArgumentException(
                    longest + " items along one dimension are too many for " + this + ": the limit is " + MOST_ITEMS);
        }
        checkShared(arguments);
    }

    @Override
    public void queue(Groups groups, int sharedBytes, MemorySegment arguments, MemorySegment stream) {
        kernel.lock.lock();
        try {
            kernel.setGroupSize(groups.sizeX(), groups.sizeY(), groups.sizeZ());
            for (int k = 0; k < parameters().size(); k++) {
                MemorySegment value = arguments.getAtIndex(TO_INT, k);
                if (declared.isShared(k)) {
                    // Drivers refuse a size of zero.
                    kernel.setArgument(k, Math.max(1, value.get(ValueLayout.JAVA_INT, 0)), MemorySegment.NULL);
                } else {
                    kernel.setArgument(k, parameters().get(k).bytes(), value);
                }
            }
            kernel.append(stream, groups.countX(), groups.countY(), groups.countZ());
        } finally {
            kernel.lock.unlock();
        }
    }

    @Override
    public String toString() {
        return symbol.name() + " in " + module;
    }

    private void checkShared(MemorySegment arguments) {
        long total = ownSharedBytes;
        for (int k = 0; k < parameters().size(); k++) {
            int bytes = declared.isShared(k) ? arguments.getAtIndex(TO_INT, k).get(ValueLayout.JAVA_INT, 0) : 0;
            if (bytes < 0) {
                throw new IllegalArgumentException(
                        this + " cannot have " + bytes + " bytes of local memory for its parameter " + (k + 1));
            }
            total += bytes;
        }
        int limit = module.gpu().hardware().sharedBytes();
        if (total > limit) {
            throw new IllegalArgumentException(this + " cannot have " + total + " bytes of local memory, its own "
                    + ownSharedBytes + " among them: the limit on " + gpu().device() + " is " + limit);
        }
    }

    private static String describe(Groups groups) {
        return "A group of " + groups.sizeX() + " x " + groups.sizeY() + " x " + groups.sizeZ() + " items";
    }
}
