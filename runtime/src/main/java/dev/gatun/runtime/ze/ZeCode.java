package dev.gatun.runtime.ze;

import dev.gatun.runtime.gpu.GpuCode;
import dev.gatun.runtime.gpu.Tiling;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A loaded kernel. */
final class ZeCode implements GpuCode {
    private final Program program;
    private final ZeKernel kernel;
    private final int words;
    private final int reservedSharedBytes;
    private final boolean canFault;

    ZeCode(ZeContext context, Artifact artifact) {
        words = artifact.words();
        reservedSharedBytes = artifact.reservedSharedBytes();
        canFault = artifact.canFault();
        program = Program.ofNative(context, artifact.binary());
        try {
            kernel = program.kernel(artifact.entryName());
        } catch (RuntimeException | Error e) {
            program.destroy();
            throw e;
        }
    }

    void append(MemorySegment list, Tiling tiling, int sharedBytes, MemorySegment block, int serial) {
        block.setAtIndex(ValueLayout.JAVA_LONG, words - 1L, serial);
        kernel.lock.lock();
        try {
            kernel.setGroupSize(tiling.threads(0), tiling.threads(1), tiling.threads(2));
            kernel.setArgument(0, (long) words * Long.BYTES, block);
            if (reservedSharedBytes >= 0) {
                kernel.setArgument(1, Math.max(Long.BYTES, reservedSharedBytes + sharedBytes), MemorySegment.NULL);
            }
            kernel.append(list, tiling.blocks(0), tiling.blocks(1), tiling.blocks(2));
        } finally {
            kernel.lock.unlock();
        }
    }

    @Override
    public boolean canFault() {
        return canFault;
    }

    @Override
    public void release() {
        program.destroy();
    }
}
