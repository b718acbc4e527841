package dev.gatun.runtime.gpu;

import dev.gatun.runtime.backend.Marker;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A device's events, as markers. Those that are released are used again, so that marking allocates nothing. */
final class Markers {
    private static final int MOST_IDLE = 256;

    private final GpuContext context;
    private final ReentrantLock lock = new ReentrantLock();
    private final Deque<Event> idleTimed = new ArrayDeque<>();
    private final Deque<Event> idlePlain = new ArrayDeque<>();

    Markers(GpuContext context) {
        this.context = context;
    }

    /** A marker after the work of a queue, of which {@code risks} kernels so far could fault. */
    Marker record(GpuQueue queue, long risks, boolean timed) {
        Event event;
        lock.lock();
        try {
            event = (timed ? idleTimed : idlePlain).poll();
        } finally {
            lock.unlock();
        }
        if (event == null) {
            event = new Event(context.newEvent(timed), timed);
        }
        try {
            queue.stream().record(event.handle);
        } catch (RuntimeException | Error e) {
            event.release();
            throw e;
        }
        event.queue = queue;
        event.risks = risks;
        return event;
    }

    void close() {
        idleTimed.forEach(event -> event.handle.destroy());
        idlePlain.forEach(event -> event.handle.destroy());
    }

    final class Event implements Marker {
        private final GpuEvent handle;
        private final boolean timed;
        private @Nullable GpuQueue queue;
        private long risks;

        private Event(GpuEvent handle, boolean timed) {
            this.handle = handle;
            this.timed = timed;
        }

        boolean isKin(GpuContext other) {
            return context.isKin(other);
        }

        GpuEvent handle() {
            return handle;
        }

        @Override
        public boolean isDone() {
            boolean done = handle.hasPassed();
            if (done) {
                Objects.requireNonNull(queue).passed(risks);
            }
            return done;
        }

        @Override
        public void await() {
            handle.await();
            Objects.requireNonNull(queue).passed(risks);
        }

        @Override
        public long nanosSince(Marker earlier) {
            return handle.nanosSince(((Event) earlier).handle);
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
            handle.destroy();
        }
    }
}
