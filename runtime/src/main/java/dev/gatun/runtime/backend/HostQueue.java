package dev.gatun.runtime.backend;

import dev.gatun.DeviceException;
import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.runtime.threads.Log;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The queue of a device that the host runs: a list, whose steps are run as blocking calls are.
 *
 * <p>Whoever <em>drives</em> the queue runs its steps. That is a virtual thread of its own, or a thread that waits for a
 * marker and finds no driver, so a wait ends even if that virtual thread gets no carrier.
 */
final class HostQueue implements Queue {
    private static final long IDLE_NANOS = 1_000_000_000L;

    /** How long the queue's thread keeps its carrier across short steps. */
    private static final long QUANTUM_NANOS = 2_000_000;

    /** Stands in the list for a marker of any queue that later steps wait for. */
    private record Wait(Marker marker) {}

    private final Backend backend;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition work = lock.newCondition();
    private final Condition progress = lock.newCondition();
    private final Deque<Object> entries = new ArrayDeque<>();
    private final long[] record = new long[FaultRecord.WORDS];
    private boolean driven;
    private boolean hasThread;
    private boolean closed;
    private volatile @Nullable Fault fault;

    HostQueue(Backend backend) {
        this.backend = backend;
    }

    @Override
    public void issue(Step step) {
        if (step.isOnCaller()) {
            mark(false).await();
            run(step);
        } else {
            add(step);
        }
    }

    @Override
    public Marker mark(boolean timed) {
        Point point = new Point();
        add(point);
        return point;
    }

    @Override
    public boolean canWaitFor(Marker marker) {
        return true;
    }

    @Override
    public void waitFor(Marker marker) {
        add(new Wait(marker));
    }

    @Override
    public @Nullable Fault fault() {
        return fault;
    }

    @Override
    public void clearFault() {
        fault = null;
    }

    @Override
    public void close() {
        lock.lock();
        try {
            closed = true;
            work.signal();
        } finally {
            lock.unlock();
        }
    }

    private void add(Object entry) {
        lock.lock();
        try {
            if (entry instanceof Point point && entries.isEmpty() && !driven) {
                point.pass();
                return;
            }
            if (!hasThread) {
                Thread.ofVirtual()
                        .name("gatun-stream")
                        .inheritInheritableThreadLocals(false)
                        .start(this::serve);
                hasThread = true;
            }
            entries.add(entry);
            if (!driven) {
                work.signal();
            }
        } finally {
            lock.unlock();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only a yield gives a virtual thread's carrier to others.
    private void serve() {
        long quantumStart = System.nanoTime();
        lock.lock();
        try {
            while (awaitWork()) {
                driveOne();
                if (System.nanoTime() - quantumStart > QUANTUM_NANOS) {
                    lock.unlock();
                    Thread.yield();
                    lock.lock();
                    quantumStart = System.nanoTime();
                }
            }
        } finally {
            hasThread = false;
            lock.unlock();
        }
    }

    /** Returns false if the thread should end, which it does only when no entry is left. */
    private boolean awaitWork() {
        long left = IDLE_NANOS;
        while (driven || entries.isEmpty()) {
            if (entries.isEmpty() && (closed || left <= 0)) {
                return false;
            }
            try {
                left = work.awaitNanos(left > 0 ? left : IDLE_NANOS);
            } catch (InterruptedException _) {
                // Only a kernel that ran on this thread can have interrupted it, which means nothing to the next.
            }
        }
        return true;
    }

    /** Runs the first entry. The lock is held before and after. */
    private void driveOne() {
        Object entry = entries.remove();
        if (entry instanceof Point point) {
            point.pass();
            progress.signalAll();
            return;
        }
        driven = true;
        lock.unlock();
        try {
            if (entry instanceof Wait wait) {
                await(wait.marker());
            } else {
                run((Step) entry);
            }
        } finally {
            lock.lock();
            driven = false;
            progress.signalAll();
        }
    }

    private static void await(Marker marker) {
        try {
            marker.await();
        } catch (DeviceException e) {
            // The marker's own stream fails in the same way, and so does whatever waited for its event.
            Log.write(Level.DEBUG, "A stream waited for a device that has failed", e);
        }
    }

    private void run(Step step) {
        if (fault != null && step.kind() != Step.Kind.ZERO) {
            return;
        }
        try {
            if (step.kind() != Step.Kind.KERNEL) {
                step.onHost().run();
                return;
            }
            Channel channel = ((CompiledBackend) backend).channel();
            try {
                channel.launch(step.code(), step.launch());
                if (!channel.await(record)) {
                    fault = new Fault(step.ticket(), record.clone(), null);
                }
            } finally {
                channel.release();
            }
        } catch (Throwable thrown) {
            fault = new Fault(step.ticket(), record, thrown);
        }
    }

    private final class Point implements Marker {
        private long nanos;
        private volatile boolean done;

        void pass() {
            nanos = System.nanoTime();
            done = true;
        }

        @Override
        public boolean isDone() {
            return done;
        }

        @Override
        public void await() {
            lock.lock();
            try {
                while (!done) {
                    if (driven) {
                        progress.awaitUninterruptibly();
                    } else {
                        driveOne();
                    }
                }
                if (!entries.isEmpty()) {
                    work.signal();
                }
            } finally {
                lock.unlock();
            }
        }

        @Override
        public long nanosSince(Marker earlier) {
            return nanos - ((Point) earlier).nanos;
        }

        @Override
        public void release() {}
    }
}
