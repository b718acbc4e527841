package dev.gatun.runtime.cuda;

import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.ptx.PtxEmitter;
import dev.gatun.runtime.backend.Channel;
import dev.gatun.runtime.backend.Code;
import dev.gatun.runtime.backend.Launch;
import dev.gatun.runtime.backend.Scratch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A stream with all that one caller needs beside it, so that callers share nothing that a fault touches.
 *
 * <p>The first thread to fault wins the <em>claim word</em> in device memory, and writes the fault record in pinned host
 * memory. Looking for a fault is therefore one read by the host after the wait. The same pinned block holds the
 * kernel's parameters and the first staging memory.
 */
final class CudaChannel implements Channel {
    /** The record, then the list of parameters, whose one entry points to the parameter block. */
    private static final int LIST_OFFSET = 512;

    private static final int BLOCK_OFFSET = 1024;

    /** No driver loads a kernel with more parameters. */
    private static final int BLOCK_BYTES = 32 << 10;

    private static final int STAGING_OFFSET = BLOCK_OFFSET + BLOCK_BYTES;

    private final Context context;
    private final ChannelPool pool;
    private final Scratch scratch;
    private final MemorySegment stream;
    private final MemorySegment pinned;
    private final MemorySegment parameterList;
    private final MemorySegment parameterBlock;
    private final long claimWord;
    private final Staging staging;
    private final Tiling tiling = new Tiling();

    /** Whether nothing is queued and no fault is recorded. Only then can another caller have this channel. */
    private boolean settled;

    private CudaChannel(
            Context context,
            ChannelPool pool,
            Scratch scratch,
            MemorySegment stream,
            MemorySegment pinned,
            long claimWord) {
        this.context = context;
        this.pool = pool;
        this.scratch = scratch;
        this.stream = stream;
        this.pinned = pinned;
        this.claimWord = claimWord;
        parameterBlock = pinned.asSlice(BLOCK_OFFSET, BLOCK_BYTES);
        parameterList = pinned.asSlice(LIST_OFFSET, Long.BYTES);
        parameterList.set(ValueLayout.JAVA_LONG, 0, parameterBlock.address());
        setParameter(PtxEmitter.CLAIM_WORD, claimWord);
        setParameter(PtxEmitter.RECORD_WORD, pinned.address());
        staging = new Staging(context, stream, pinned.asSlice(STAGING_OFFSET, Staging.SMALL_BYTES));
    }

    static CudaChannel create(Context context, ChannelPool pool, Scratch scratch) {
        MemorySegment stream = context.createStream();
        MemorySegment pinned = null;
        long claimWord = 0;
        try {
            pinned = context.allocatePinned(STAGING_OFFSET + Staging.SMALL_BYTES);
            claimWord = pool.allocate(Integer.BYTES);
            CudaChannel channel = new CudaChannel(context, pool, scratch, stream, pinned, claimWord);
            channel.clearFault();
            return channel;
        } catch (RuntimeException | Error e) {
            context.destroyStream(stream);
            if (pinned != null) {
                context.freePinned(pinned);
            }
            if (claimWord != 0) {
                context.free(claimWord);
            }
            throw e;
        }
    }

    @Override
    public long scratch(long bytes) {
        return scratch.reserve(bytes);
    }

    void zeroFill(long address, long bytes) {
        settled = false;
        context.queueZeroFill(address, bytes, stream);
    }

    @Override
    public void upload(Object array, long address) {
        settled = false;
        staging.upload(array, address);
    }

    @Override
    public void download(long address, Object array) {
        settled = false;
        staging.download(address, array);
    }

    @Override
    public void launch(Code code, Launch launch) {
        settled = false;
        long[] slots = launch.slots();
        int slotCount = launch.variant().slotCount();
        for (int slot = 0; slot < slotCount; slot++) {
            setParameter(PtxEmitter.FIRST_SLOT_WORD + slot, slots[slot]);
        }
        MemorySegment function = ((CudaCode) code).function();
        if (launch.setting().space() == Space.GRID) {
            tiling.startGroups(
                    launch.width(),
                    launch.height(),
                    launch.depth(),
                    launch.setting().items());
        } else {
            tiling.start(launch.width(), launch.height(), launch.depth());
        }
        queueTile(function, launch.sharedBytes());
        while (tiling.advance()) {
            // A tile is large, so waiting for it costs little, and a fault spares all the others.
            context.awaitStream(stream);
            if (faultWord(0) != 0) {
                return;
            }
            queueTile(function, launch.sharedBytes());
        }
    }

    @Override
    public boolean await(long[] faultRecord) {
        staging.finish();
        if (faultWord(0) == 0) {
            settled = true;
            return true;
        }
        for (int word = 0; word < FaultRecord.WORDS; word++) {
            faultRecord[word] = faultWord(word);
        }
        clearFault();
        return false;
    }

    /** Waits for copies and fills, when no kernel was launched. */
    void awaitCopies() {
        staging.finish();
        settled = true;
    }

    @Override
    public void release() {
        if (settled) {
            scratch.trim();
            pool.giveBack(this);
        } else {
            try {
                destroy();
            } finally {
                pool.forgetOne();
            }
        }
    }

    /** Only for an idle channel. */
    void freeScratch() {
        scratch.free();
    }

    void destroy() {
        context.destroyStream(stream);
        staging.destroy();
        scratch.free();
        context.free(claimWord);
        context.freePinned(pinned);
    }

    private void queueTile(MemorySegment function, int sharedBytes) {
        for (int axis = 0; axis < Tiling.AXES; axis++) {
            setParameter(PtxEmitter.ORIGIN_WORD + axis, tiling.origin(axis));
        }
        context.queueKernel(function, tiling, sharedBytes, parameterList, stream);
    }

    private void clearFault() {
        for (int word = 0; word < FaultRecord.WORDS; word++) {
            pinned.setAtIndex(ValueLayout.JAVA_LONG, word, 0);
        }
        zeroFill(claimWord, Integer.BYTES);
        awaitCopies();
    }

    private long faultWord(int word) {
        return pinned.getAtIndex(ValueLayout.JAVA_LONG, word);
    }

    private void setParameter(int word, long value) {
        parameterBlock.setAtIndex(ValueLayout.JAVA_LONG, word, value);
    }
}
