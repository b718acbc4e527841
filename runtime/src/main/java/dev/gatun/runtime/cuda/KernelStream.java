package dev.gatun.runtime.cuda;

import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ptx.PtxEmitter;
import dev.gatun.runtime.backend.Launch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * A CUDA stream with all that Gatun's kernels need beside it, so that its users share nothing that a fault touches. One
 * thread at a time queues on it.
 *
 * <p>The first thread to fault wins the <em>claim word</em> in device memory, and writes the fault record in pinned host
 * memory. Looking for a fault is therefore one read by the host. The same pinned block holds the kernel's parameters.
 */
final class KernelStream {
    /** The record, then the list of parameters, whose one entry points to the parameter block. */
    private static final int LIST_OFFSET = 512;

    private static final int BLOCK_OFFSET = 1024;

    /** Kernels have at most 4 KiB of parameters. */
    private static final int SPARE_OFFSET = BLOCK_OFFSET + (7 << 10);

    private final Context context;
    private final MemorySegment handle;
    private final MemorySegment pinned;
    private final MemorySegment parameterList;
    private final MemorySegment parameterBlock;
    private final long claimWord;
    private final Tiling tiling = new Tiling();

    private KernelStream(Context context, MemorySegment handle, MemorySegment pinned, long claimWord) {
        this.context = context;
        this.handle = handle;
        this.pinned = pinned;
        this.claimWord = claimWord;
        parameterBlock = pinned.asSlice(BLOCK_OFFSET, SPARE_OFFSET - BLOCK_OFFSET);
        parameterList = pinned.asSlice(LIST_OFFSET, Long.BYTES);
        parameterList.set(ValueLayout.JAVA_LONG, 0, parameterBlock.address());
        setParameter(PtxEmitter.CLAIM_WORD, claimWord);
        setParameter(PtxEmitter.RECORD_WORD, pinned.address());
    }

    /** The stream comes with some {@link #spare} pinned memory, since each allocation of that is slow. */
    static KernelStream create(Context context, ChannelPool pool, int spareBytes) {
        MemorySegment handle = context.createStream();
        MemorySegment pinned = null;
        long claimWord = 0;
        try {
            pinned = context.allocatePinned(SPARE_OFFSET + (long) spareBytes);
            claimWord = pool.allocate(Integer.BYTES);
            KernelStream stream = new KernelStream(context, handle, pinned, claimWord);
            stream.clearFault();
            return stream;
        } catch (RuntimeException | Error e) {
            context.destroyStream(handle);
            if (pinned != null) {
                context.freePinned(pinned);
            }
            if (claimWord != 0) {
                context.free(claimWord);
            }
            throw e;
        }
    }

    MemorySegment handle() {
        return handle;
    }

    MemorySegment spare() {
        return pinned.asSlice(SPARE_OFFSET);
    }

    /**
     * What a launch passes as {@link PtxEmitter#TICKET_WORD}. One that is guarded skips itself after a fault, which costs it a
     * load before all others. A blocking launch passes 0.
     */
    static long tag(long ticket, boolean guarded) {
        return 2 * ticket + (guarded ? 1 : 0);
    }

    /** Queues a kernel on {@code stream}, which is this one or one that captures a graph for it. */
    void launch(CudaCode code, Launch launch, long tag, MemorySegment stream) {
        if (launch.setting().space() == Space.GRID) {
            tiling.startGroups(
                    launch.width(),
                    launch.height(),
                    launch.depth(),
                    launch.setting().items());
        } else {
            tiling.start(launch.width(), launch.height(), launch.depth());
        }
        queueTiles(code, launch.slots(), launch.variant().slotCount(), launch.sharedBytes(), tag, stream);
    }

    /** Queues a kernel over a line, whose length is its first slot. */
    void launch(CudaCode code, long[] slots, long tag, MemorySegment stream) {
        tiling.start(slots[0], 1, 1);
        queueTiles(code, slots, slots.length, 0, tag, stream);
    }

    boolean hasFault() {
        long site = pinned.get(ValueLayout.JAVA_LONG, 0);
        VarHandle.acquireFence();
        return site != 0;
    }

    /** Fills a {@link FaultRecord}, and returns the ticket of the launch. */
    long readFault(long[] record) {
        MemorySegment.copy(pinned, ValueLayout.JAVA_LONG, 0, record, 0, FaultRecord.WORDS);
        return pinned.getAtIndex(ValueLayout.JAVA_LONG, FaultRecord.WORDS) >> 1;
    }

    /** No kernel is running. */
    void clearFault() {
        pinned.asSlice(0, LIST_OFFSET).fill((byte) 0);
        context.queueZeroFill(claimWord, Integer.BYTES, handle);
        context.awaitStream(handle);
    }

    /** Waits for its work first. */
    void destroy() {
        context.destroyStream(handle);
        context.free(claimWord);
        context.freePinned(pinned);
    }

    private void queueTiles(
            CudaCode code, long[] slots, int slotCount, int sharedBytes, long tag, MemorySegment stream) {
        MemorySegment function = code.function(slots);
        setParameter(PtxEmitter.TICKET_WORD, tag);
        for (int slot = 0; slot < slotCount; slot++) {
            setParameter(PtxEmitter.FIRST_SLOT_WORD + slot, slots[slot]);
        }
        while (true) {
            for (int axis = 0; axis < Tiling.AXES; axis++) {
                setParameter(PtxEmitter.ORIGIN_WORD + axis, tiling.origin(axis));
            }
            context.queueKernel(function, tiling, sharedBytes, parameterList, stream);
            if (!tiling.advance()) {
                return;
            }
            if (tag == 0) {
                // A tile is large, so waiting for it costs a blocking launch little, and a fault spares all the others.
                context.awaitStream(stream);
                if (hasFault()) {
                    return;
                }
            }
        }
    }

    private void setParameter(int word, long value) {
        parameterBlock.setAtIndex(ValueLayout.JAVA_LONG, word, value);
    }
}
