package dev.gatun.runtime.cuda;

import dev.gatun.jit.ir.Function;
import dev.gatun.runtime.gpu.GpuCode;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A loaded kernel. One that moves 16 bytes at once has a second form, which is loaded if an array is ever not aligned. */
final class CudaCode implements GpuCode {
    static final int USUAL_SHARED_BYTES = 48 << 10;

    private static final int ALIGNMENT = 16;

    private record Loaded(MemorySegment module, MemorySegment function) {}

    private final Context context;
    private final String entryName;
    private final int sharedBytes;
    private final boolean canFault;
    private final int[] alignedSlots;
    private final byte[] unalignedPtx;
    private final Loaded usual;
    private final AtomicReference<@Nullable Loaded> unaligned = new AtomicReference<>();

    CudaCode(Context context, Artifact artifact, int maxSharedBytes) {
        this.context = context;
        entryName = artifact.entryName();
        sharedBytes = artifact.sharedBytes() == Function.SIZED_AT_LAUNCH ? maxSharedBytes : artifact.sharedBytes();
        alignedSlots = artifact.alignedSlots();
        unalignedPtx = artifact.unalignedPtx();
        canFault = artifact.canFault();
        usual = load(artifact.image());
    }

    /** The function for a launch with these slots. */
    MemorySegment function(long[] slots) {
        long addresses = 0;
        for (int slot : alignedSlots) {
            addresses |= slots[slot];
        }
        if (addresses % ALIGNMENT == 0) {
            return usual.function();
        }
        if (unaligned.get() == null) {
            Loaded loaded = load(unalignedPtx);
            if (!unaligned.compareAndSet(null, loaded)) {
                context.unloadModule(loaded.module());
            }
        }
        return Objects.requireNonNull(unaligned.get()).function();
    }

    @Override
    public void prepare(long[] slots) {
        function(slots);
    }

    @Override
    public boolean canFault() {
        return canFault;
    }

    @Override
    public void release() {
        context.unloadModule(usual.module());
        Loaded second = unaligned.get();
        if (second != null) {
            context.unloadModule(second.module());
        }
    }

    private Loaded load(byte[] image) {
        MemorySegment module = context.loadModule(image);
        try {
            MemorySegment function = context.function(module, entryName);
            if (sharedBytes > USUAL_SHARED_BYTES) {
                context.allowSharedBytes(function, sharedBytes);
            }
            return new Loaded(module, function);
        } catch (RuntimeException | Error e) {
            context.unloadModule(module);
            throw e;
        }
    }
}
