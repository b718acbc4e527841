package dev.gatun.runtime.ze;

import dev.gatun.jit.Variant;
import dev.gatun.jit.spirv.SpirvEmitter;
import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.Code;
import dev.gatun.runtime.gpu.GpuBackend;
import dev.gatun.runtime.gpu.PinnedBuffer;
import dev.gatun.runtime.lanes.LaneSettings;
import dev.gatun.ze.ZeException;
import org.jspecify.annotations.Nullable;

/** One open {@code ze:N} device. */
final class ZeBackend extends GpuBackend {
    private final ZeContext context;
    private final Hardware hardware;

    /** Takes one hold on the context over. */
    ZeBackend(String name, ZeContext context, LaneSettings lanes) {
        super(name, context, context.hardware().memoryBytes(), lanes);
        this.context = context;
        hardware = context.hardware();
    }

    ZeContext context() {
        return context;
    }

    @Override
    public String description() {
        return hardware.description();
    }

    @Override
    public int maxGroupSize() {
        return hardware.maxGroupSize();
    }

    /** Any kernel may need a mailbox, so that whether one fits does not depend on what the compiler can prove of it. */
    @Override
    public int maxSharedBytes() {
        return hardware.sharedBytes() - SpirvEmitter.mostReservedSharedBytes(maxGroupSize(), subgroupSize());
    }

    @Override
    public int subgroupSize() {
        return hardware.subgroupSize();
    }

    @Override
    public @Nullable Buffer allocatePinned(long bytes) {
        try {
            return PinnedBuffer.allocate(context.retain(), bytes);
        } catch (ZeException e) {
            if (ZeContext.isOutOfMemory(e.code())) {
                return null;
            }
            throw e;
        }
    }

    /** The features are in it because a driver's settings can change them, as one does that emulates doubles. */
    @Override
    public String target() {
        return hardware.identity() + " (" + hardware.features().summary() + ")";
    }

    @Override
    public byte[] compile(Variant variant) {
        return Artifact.compile(context, variant.function()).bytes();
    }

    @Override
    public Code load(byte[] artifact) {
        return new ZeCode(context, Artifact.of(artifact));
    }
}
