package dev.gatun.runtime.cuda;

import dev.gatun.runtime.backend.Marker;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A device's CUDA events, as markers. Those that are released are used again, so that marking allocates nothing. */
final class CudaMarkers {
    private static final int MOST_IDLE = 256;

    private final Context context;
    private final ReentrantLock lock = new ReentrantLock();
    private final Deque<Event> idleTimed = new ArrayDeque<>();
    private final Deque<Event> idlePlain = new ArrayDeque<>();

    CudaMarkers(Context context) {
        this.context = context;
    }

    /** A marker after the work of a queue, of which {@code risks} kernels so far could fault. */
    Marker record(CudaQueue queue, long risks, boolean timed) {
        Event event;
        lock.lock();
        try {
            event = (timed ? idleTimed : idlePlain).poll();
        } finally {
            lock.unlock();
        }
        if (event == null) {
            event = new Event(context.createEvent(timed), timed);
        }
        try {
            context.queueEvent(event.handle, queue.handle());
        } catch (RuntimeException | Error e) {
            event.release();
            throw e;
        }
        event.queue = queue;
        event.risks = risks;
        return event;
    }

    void close() {
        idleTimed.forEach(event -> context.destroyEvent(event.handle));
        idlePlain.forEach(event -> context.destroyEvent(event.handle));
    }

    final class Event implements Marker {
        private final MemorySegment handle;
        private final boolean timed;
        private @Nullable CudaQueue queue;
        private long risks;

        private Event(MemorySegment handle, boolean timed) {
            this.handle = handle;
            this.timed = timed;
        }

        MemorySegment handle() {
            return handle;
        }

        @Override
        public boolean isDone() {
            boolean done = context.hasPassed(handle);
            if (done) {
                Objects.requireNonNull(queue).passed(risks);
            }
            return done;
        }

        @Override
        public void await() {
            context.awaitEvent(handle);
            Objects.requireNonNull(queue).passed(risks);
        }

        @Override
        public long nanosSince(Marker earlier) {
            return Math.round(context.millisBetween(((Event) earlier).handle, handle) * 1e6);
        }

        @Override
        public void release() {
            queue = null;
            Deque<Event> idle = timed ? idleTimed : idlePlain;
            lock.lock();
            try {
                if (idle.size() < MOST_IDLE) {
                    idle.push(this);
                    return;
                }
            } finally {
                lock.unlock();
            }
            context.destroyEvent(handle);
        }
    }
}
