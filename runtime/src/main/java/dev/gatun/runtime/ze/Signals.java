package dev.gatun.runtime.ze;

import dev.gatun.bindings.ze.Ze;
import dev.gatun.bindings.ze.ze_event_desc_t;
import dev.gatun.bindings.ze.ze_event_pool_desc_t;
import dev.gatun.runtime.gpu.Awaited;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A context's Level Zero events. Each is signalled once and then has to be reset, which is safe only when it has been signalled
 * and nothing still waits for it, on the host or in a command list. So each counts its holders, and one that has none is
 * <em>retired</em> until it is seen to have passed.
 */
final class Signals {
    private static final int POOL_SIZE = 64;

    /** How many retired ones are asked before a new one is made. More than one, so that their number can fall. */
    private static final int TRIES = 2;

    private record Pool(MemorySegment handle, MemorySegment timestamps) {}

    final class Signal implements Awaited {
        final MemorySegment handle;

        /** Host memory for the time at which it passed. */
        final MemorySegment timestamp;

        private int holders;
        private volatile boolean passed;

        /** What the command that signals this waits for first, and holds through it. */
        private @Nullable Signal awaited;

        private Signal(MemorySegment handle, MemorySegment timestamp) {
            this.handle = handle;
            this.timestamp = timestamp;
        }

        @Override
        public boolean hasPassed() {
            context.requireAlive();
            if (!passed) {
                int result = Ze.zeEventQueryStatus(handle);
                if (result == Calls.NOT_READY) {
                    return false;
                }
                context.check("zeEventQueryStatus", result);
                passed = true;
            }
            return true;
        }

        void await() {
            if (Thread.currentThread().isVirtual()) {
                poll();
            } else {
                block();
            }
        }

        /** Waits, and keeps a virtual thread's carrier meanwhile. */
        void block() {
            context.requireAlive();
            while (!passed) {
                int result = Ze.zeEventHostSynchronize(handle, -1);
                if (result != Calls.NOT_READY) {
                    context.check("zeEventHostSynchronize", result);
                    passed = true;
                }
            }
        }

        /** For the one holder of a signal that no command has been given. */
        void abandon() {
            passed = true;
            release();
        }

        void holdUntilPassed(Signal other) {
            lock.lock();
            try {
                awaited = other;
                other.holders++;
            } finally {
                lock.unlock();
            }
        }

        void release() {
            lock.lock();
            try {
                if (--holders == 0 && passed) {
                    retired.addFirst(this);
                } else if (holders == 0) {
                    retired.addLast(this);
                }
            } finally {
                lock.unlock();
            }
        }
    }

    private final ZeContext context;
    private final ReentrantLock lock = new ReentrantLock();
    private final List<Pool> pools = new ArrayList<>();
    private final List<Signal> all = new ArrayList<>();
    private final Deque<Signal> retired = new ArrayDeque<>();

    Signals(ZeContext context) {
        this.context = context;
    }

    /** One that is not signalled, and that the caller holds. */
    Signal take() {
        lock.lock();
        try {
            Signal signal = reclaim();
            signal = signal != null ? signal : create();
            signal.holders = 1;
            return signal;
        } finally {
            lock.unlock();
        }
    }

    /** No command list is left. */
    void destroy() {
        lock.lock();
        try {
            for (Signal signal : all) {
                context.warn("zeEventDestroy", Ze.zeEventDestroy(signal.handle));
            }
            for (Pool pool : pools) {
                context.warn("zeEventPoolDestroy", Ze.zeEventPoolDestroy(pool.handle));
                context.freePinned(pool.timestamps);
            }
            all.clear();
            pools.clear();
            retired.clear();
        } finally {
            lock.unlock();
        }
    }

    private @Nullable Signal reclaim() {
        for (int k = Math.min(TRIES, retired.size()); k > 0; k--) {
            Signal signal = retired.getFirst();
            if (!signal.hasPassed()) {
                retired.addLast(retired.removeFirst());
                continue;
            }
            context.check("zeEventHostReset", Ze.zeEventHostReset(signal.handle));
            retired.removeFirst();
            signal.passed = false;
            if (signal.awaited != null) {
                signal.awaited.release();
                signal.awaited = null;
            }
            return signal;
        }
        return null;
    }

    private Signal create() {
        try (Arena arena = Arena.ofConfined()) {
            if (all.size() == pools.size() * POOL_SIZE) {
                pools.add(createPool(arena));
            }
            Pool pool = pools.getLast();
            int index = all.size() % POOL_SIZE;
            MemorySegment description =
                    Calls.struct(arena, ze_event_desc_t.layout(), Ze.ZE_STRUCTURE_TYPE_EVENT_DESC());
            ze_event_desc_t.index(description, index);
            ze_event_desc_t.signal(description, Ze.ZE_EVENT_SCOPE_FLAG_HOST());
            ze_event_desc_t.wait(description, Ze.ZE_EVENT_SCOPE_FLAG_HOST());
            MemorySegment handle =
                    context.create("zeEventCreate", out -> Ze.zeEventCreate(pool.handle, description, out));
            all.add(new Signal(handle, pool.timestamps.asSlice((long) index * Long.BYTES, Long.BYTES)));
            return all.getLast();
        }
    }

    private Pool createPool(Arena arena) {
        MemorySegment description =
                Calls.struct(arena, ze_event_pool_desc_t.layout(), Ze.ZE_STRUCTURE_TYPE_EVENT_POOL_DESC());
        ze_event_pool_desc_t.flags(description, Ze.ZE_EVENT_POOL_FLAG_HOST_VISIBLE());
        ze_event_pool_desc_t.count(description, POOL_SIZE);
        MemorySegment devices =
                arena.allocateFrom(ValueLayout.ADDRESS, context.hardware().device());
        MemorySegment timestamps = context.allocatePinned((long) POOL_SIZE * Long.BYTES);
        try {
            return new Pool(
                    context.create(
                            "zeEventPoolCreate",
                            out -> Ze.zeEventPoolCreate(context.handle(), description, 1, devices, out)),
                    timestamps);
        } catch (RuntimeException | Error e) {
            context.freePinned(timestamps);
            throw e;
        }
    }
}
