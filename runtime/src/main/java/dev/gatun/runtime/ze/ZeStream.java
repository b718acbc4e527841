package dev.gatun.runtime.ze;

import dev.gatun.DeviceException;
import dev.gatun.bindings.ze.Ze;
import dev.gatun.bindings.ze.ze_command_queue_desc_t;
import dev.gatun.runtime.backend.Step;
import dev.gatun.runtime.gpu.GpuCode;
import dev.gatun.runtime.gpu.GpuEvent;
import dev.gatun.runtime.gpu.GpuStream;
import dev.gatun.runtime.gpu.Tiling;
import dev.gatun.runtime.threads.Log;
import dev.gatun.runtime.ze.Signals.Signal;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * An immediate command list. Its commands may run in any order, so a barrier follows each. Waiting appends one too, and any thread
 * may wait, hence the lock.
 */
final class ZeStream implements GpuStream {
    private static final MemorySegment NONE = MemorySegment.NULL;

    /** Some drivers take no longer copy or fill at once. */
    private static final long PIECE_BYTES = 1L << 30;

    private final ZeContext context;
    private final MemorySegment list;
    private final ReentrantLock lock = new ReentrantLock();
    private final Arena arena = Arena.ofAuto();
    private final MemorySegment zero = arena.allocate(1);
    private final MemorySegment awaited = arena.allocate(ValueLayout.ADDRESS);

    /** See {@link dev.gatun.jit.spirv.SpirvEmitter}. */
    private int serial;

    ZeStream(ZeContext context) {
        this.context = context;
        MemorySegment description =
                Calls.struct(arena, ze_command_queue_desc_t.layout(), Ze.ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC());
        ze_command_queue_desc_t.ordinal(description, context.hardware().queueGroup());
        ze_command_queue_desc_t.mode(description, Ze.ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS());
        list = context.create(
                "zeCommandListCreateImmediate",
                out -> Ze.zeCommandListCreateImmediate(
                        context.handle(), context.hardware().device(), description, out));
    }

    @Override
    public MemorySegment handle() {
        return list;
    }

    @Override
    public void zeroFill(long address, long bytes) {
        begin();
        try {
            for (long done = 0; done < bytes; done += PIECE_BYTES) {
                long piece = Math.min(PIECE_BYTES, bytes - done);
                context.check(
                        "zeCommandListAppendMemoryFill",
                        Ze.zeCommandListAppendMemoryFill(
                                list, MemorySegment.ofAddress(address + done), zero, 1, piece, NONE, 0, NONE));
            }
            barrier();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void copy(long target, long source, long bytes) {
        begin();
        try {
            for (long done = 0; done < bytes; done += PIECE_BYTES) {
                context.check(
                        "zeCommandListAppendMemoryCopy",
                        Calls.appendCopy(list, target + done, source + done, Math.min(PIECE_BYTES, bytes - done)));
            }
            barrier();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void launch(GpuCode code, long[] slots, Tiling tiling, int sharedBytes, MemorySegment block) {
        begin();
        try {
            serial = serial == -1 ? 1 : serial + 1;
            ((ZeCode) code).append(list, tiling, sharedBytes, block, serial);
            barrier();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void issue(Step.Foreign work) {
        begin();
        try {
            work.issue(list);
            barrier();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void record(GpuEvent event) {
        ZeEvent recorded = (ZeEvent) event;
        recorded.standFor(signal(recorded.isTimed(), null));
    }

    @Override
    public void waitFor(GpuEvent event) {
        signal(false, ((ZeEvent) event).signal()).release();
    }

    @Override
    public void await() {
        Signal end = signal(false, null);
        try {
            end.await();
        } finally {
            end.release();
        }
    }

    @Override
    public void destroy() {
        try {
            await();
        } catch (DeviceException e) {
            Log.write(
                    context.isLost() ? Level.DEBUG : Level.WARNING, "Cannot wait for a stream of " + context.name(), e);
        }
        context.warn("zeCommandListDestroy", Ze.zeCommandListDestroy(list));
    }

    /** Returns a signal, held for the caller, that passes after the work so far and after another, if one is given. */
    private Signal signal(boolean timed, @Nullable Signal other) {
        begin();
        try {
            Signal signal = context.signals().take();
            int result;
            if (timed) {
                result = Ze.zeCommandListAppendWriteGlobalTimestamp(list, signal.timestamp, NONE, 0, NONE);
                if (result != Calls.SUCCESS) {
                    signal.abandon();
                    context.check("zeCommandListAppendWriteGlobalTimestamp", result);
                }
            }
            if (other != null) {
                signal.holdUntilPassed(other);
                awaited.set(ValueLayout.ADDRESS, 0, other.handle);
            }
            result = Ze.zeCommandListAppendBarrier(
                    list, signal.handle, other == null ? 0 : 1, other == null ? NONE : awaited);
            if (result != Calls.SUCCESS) {
                signal.abandon();
                context.check("zeCommandListAppendBarrier", result);
            }
            return signal;
        } finally {
            lock.unlock();
        }
    }

    private void begin() {
        context.requireAlive();
        lock.lock();
    }

    private void barrier() {
        context.check("zeCommandListAppendBarrier", Ze.zeCommandListAppendBarrier(list, NONE, 0, NONE));
    }
}
