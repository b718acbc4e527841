package dev.gatun.runtime.stream;

import dev.gatun.DeviceException;
import dev.gatun.runtime.backend.KernelScope;
import dev.gatun.runtime.backend.Marker;
import dev.gatun.runtime.backend.Queue;
import dev.gatun.runtime.backend.Step;
import dev.gatun.runtime.launch.Allocation;
import dev.gatun.runtime.launch.Inventory;
import dev.gatun.runtime.launch.Order;
import dev.gatun.runtime.launch.Resource;
import dev.gatun.runtime.launch.Sink;
import dev.gatun.runtime.modes.ProcessScope;
import dev.gatun.runtime.modes.StreamModes;
import dev.gatun.runtime.threads.Log;
import dev.gatun.runtime.trace.Trace;
import java.lang.System.Logger.Level;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Issues work to a back end's {@link Queue}, one thread at a time, and keeps its {@link Ledger}.
 *
 * <p>A marker after every step would cost as much as the step. So entries are retired by whoever waits, and otherwise in
 * batches by the thread that issues. A <em>watcher</em> thread exists only while a future or a closed array is waiting for
 * a retirement that nobody else may come to.
 */
public final class Stream extends Resource implements Sink {
    private static final int BATCH = 256;

    /** A thread that is this many batches ahead of the device waits. A GPU's own queue is shorter. */
    private static final int MOST_BATCHES = 16;

    private final Inventory device;
    private final Queue queue;
    private final Ledger ledger;
    private final StreamModes modes;
    private final ReentrantLock issuing = new ReentrantLock();

    // Guarded by that lock: the markers that end batches, oldest first, and the entry before each.
    private final Deque<Marker> batches = new ArrayDeque<>(MOST_BATCHES + 1);
    private final long[] batchEnds = new long[MOST_BATCHES + 1];
    private long batchesBegun;
    private long lastBatchEnd;

    private final AtomicInteger watchRequests = new AtomicInteger();
    private final AtomicBoolean drainWanted = new AtomicBoolean();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable Mishap lastFailure;
    private volatile boolean closedByUser;
    private volatile boolean abandoned;
    private volatile boolean deviceFailureThrown;

    public Stream(Inventory device, Queue queue, StreamModes modes) {
        this.modes = modes;
        this.device = device;
        this.queue = queue;
        this.ledger = new Ledger(queue);
    }

    @Override
    public StreamModes modes() {
        return modes;
    }

    @Override
    public Order begin() {
        beginUse();
        return ledger.newOrder();
    }

    @Override
    public void submit(Order order) {
        issuing.lock();
        try {
            Step step = order.step();
            step.setTicket(ledger.last() + 1);
            ledger.add(order, null, null, null);
            boolean discarded = step.kind() == Step.Kind.FOREIGN && !modes.executes(ProcessScope.current());
            if ((!skips() && !discarded) || step.kind() == Step.Kind.ZERO) {
                queue.issue(step);
            }
            keepUp();
        } finally {
            issuing.unlock();
            endUse();
        }
    }

    @Override
    public void discard(Order order) {
        order.release();
        endUse();
    }

    @Override
    public Trace.Mode mode() {
        return Trace.Mode.QUEUED;
    }

    public void replay(Script script) {
        if (!script.belongsTo(device)) {
            throw new IllegalArgumentException(
                    "A stream of " + device.deviceName() + " cannot replay a recording of another device");
        }
        enter();
        try {
            if (!script.tryUse()) {
                throw new IllegalStateException("This recording is closed");
            }
            ledger.add(null, script, null, null);
            if (!skips() && modes.executes(ProcessScope.current())) {
                Trace.Launch event = Trace.launch();
                script.replayOn(this, queue).issue();
                if (event != null) {
                    event.finish(device.deviceName(), "(replay)", 0, 0, mode());
                }
            }
            keepUp();
        } finally {
            leave();
        }
    }

    public Event recordEvent(boolean timed) {
        enter();
        try {
            Event event = addEvent(timed);
            keepUp();
            return event;
        } finally {
            leave();
        }
    }

    /** The caller waits, if the queue cannot. */
    public void waitFor(Event event) {
        event.beginUse();
        try {
            boolean queued = queue.canWaitFor(event.marker());
            if (!queued) {
                refuseInsideKernel();
                event.awaitSettled();
            }
            enter();
            try {
                event.tryJoin();
                ledger.add(null, null, null, event);
                if (queued) {
                    queue.waitFor(event.marker());
                }
                keepUp();
            } finally {
                leave();
            }
        } finally {
            event.endUse();
        }
    }

    /** Waits for all work so far, and throws its fault, which lets later work run again. */
    public void sync() {
        refuseInsideKernel();
        beginUse();
        Mishap failure;
        try {
            drain();
            failure = ledger.hasFailed() ? takeFailure() : null;
        } catch (DeviceException e) {
            deviceFailureThrown = true;
            throw e;
        } finally {
            endUse();
        }
        if (failure != null) {
            throw failure.raise();
        }
    }

    /** Closes it, waits for its work, and throws a fault that nothing has thrown. Inside a kernel it only closes. */
    public void closeAndWait() {
        boolean first = !isClosed() && !KernelScope.isInside();
        closedByUser |= first;
        close();
        if (!first) {
            return;
        }
        boolean interrupted = false;
        while (ended.getCount() > 0) {
            try {
                ended.await();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        Mishap failure = lastFailure;
        if (failure != null) {
            throw failure.raise();
        }
    }

    /** The back end's own object for this stream. */
    public MemorySegment handle() {
        beginUse();
        try {
            return queue.handle();
        } finally {
            endUse();
        }
    }

    /** Whether only the work of this stream keeps a closed array's memory, so that later work here may have it. */
    public boolean aloneHolds(Allocation allocation) {
        // Uses of a closed array only end, so the total is read first.
        int uses = allocation.usesIfClosed();
        return uses > 0 && uses <= ledger.usesOf(allocation);
    }

    /** Sees to it that the work so far is retired soon after it has run. */
    public void retireSoon() {
        if (ledger.backlog() > 0 && !drainWanted.getAndSet(true)) {
            watch();
        }
    }

    /** Waits for the work so far and retires it, unless this is closed or its device has failed. */
    public void reclaim() {
        if (ledger.backlog() > 0 && tryUse()) {
            try {
                drain();
            } catch (DeviceException e) {
                abandon(e);
            } finally {
                endUse();
            }
        }
    }

    static void refuseInsideKernel() {
        if (KernelScope.isInside()) {
            throw new IllegalStateException("A kernel cannot wait for a stream: it might be waiting for itself");
        }
    }

    Ledger ledger() {
        return ledger;
    }

    Inventory device() {
        return device;
    }

    boolean hasEnded() {
        return ended.getCount() == 0;
    }

    /** Makes sure that a watcher settles every event that has been recorded. */
    void watch() {
        if (watchRequests.getAndIncrement() == 0) {
            start("gatun-stream-watcher", this::watchEvents);
        }
    }

    /** The closer may be the collector's cleaner or a kernel, which must not wait. */
    @Override
    protected void dispose() {
        boolean mayWait = closedByUser && !KernelScope.isInside();
        if (mayWait) {
            end();
        } else {
            start("gatun-stream-closer", this::end);
        }
    }

    private void end() {
        try {
            try {
                drain();
            } catch (DeviceException e) {
                abandon(e);
            }
            Mishap left = ledger.failure();
            lastFailure = left == null || left.wasThrown() || (abandoned && deviceFailureThrown) ? null : left;
            batches.forEach(Marker::release);
            queue.close();
            Mishap failure = lastFailure;
            if (failure != null && !closedByUser) {
                Log.write(
                        Level.WARNING,
                        "A stream of " + device.deviceName() + " was closed with a fault that no wait had thrown",
                        failure.exception());
            }
        } finally {
            ended.countDown();
            device.remove(this);
        }
    }

    private void watchEvents() {
        int requests;
        do {
            requests = watchRequests.get();
            try {
                if (drainWanted.getAndSet(false) && tryUse()) {
                    issuing.lock();
                    try {
                        addEvent(false).close();
                    } finally {
                        leave();
                    }
                }
                for (Event event = ledger.firstEvent(); event != null; event = ledger.firstEvent()) {
                    event.awaitSettled();
                }
            } catch (DeviceException e) {
                abandon(e);
            }
        } while (watchRequests.addAndGet(-requests) > 0);
    }

    /** Work after a kernel's fault is dropped here. After the device's own failure, the queue is left to refuse it. */
    private boolean skips() {
        return ledger.hasFailed() && !abandoned;
    }

    /** After the device has failed, no marker will ever be done. */
    private void abandon(DeviceException cause) {
        issuing.lock();
        try {
            abandoned = true;
            ledger.abandon(cause);
        } finally {
            issuing.unlock();
        }
    }

    private Event addEvent(boolean timed) {
        Event event = new Event(this, queue.mark(timed), ledger.last() + 1);
        event.tryUse();
        device.add(event);
        ledger.add(null, null, event, null);
        return event;
    }

    /** Others may go on issuing while this waits. */
    private void drain() {
        Marker marker;
        long number;
        issuing.lock();
        try {
            number = ledger.last();
            marker = queue.markToWait();
        } finally {
            issuing.unlock();
        }
        try {
            marker.await();
        } finally {
            marker.release();
        }
        ledger.retire(number);
    }

    private @Nullable Mishap takeFailure() {
        issuing.lock();
        try {
            drain();
            abandoned = false;
            return ledger.takeFailure();
        } finally {
            issuing.unlock();
        }
    }

    /** At the end of a batch, retires those that are done. A kernel that issues work must not wait for its own stream. */
    private void keepUp() {
        if (ledger.last() - lastBatchEnd < BATCH) {
            return;
        }
        lastBatchEnd = ledger.last();
        if (batches.size() <= MOST_BATCHES) {
            batches.add(queue.mark(false));
            batchEnds[(int) (batchesBegun++ % batchEnds.length)] = lastBatchEnd;
        }
        if (batches.size() > MOST_BATCHES && !KernelScope.isInside()) {
            batches.getFirst().await();
        }
        while (!batches.isEmpty() && batches.getFirst().isDone()) {
            long end = batchEnds[(int) ((batchesBegun - batches.size()) % batchEnds.length)];
            batches.remove().release();
            ledger.retire(end);
        }
    }

    private void enter() {
        beginUse();
        issuing.lock();
    }

    private void leave() {
        issuing.unlock();
        endUse();
    }

    private void beginUse() {
        if (!tryUse()) {
            throw new IllegalStateException("This stream of " + device.deviceName() + " is closed");
        }
    }

    private static void start(String name, Runnable work) {
        Thread.ofVirtual().name(name).inheritInheritableThreadLocals(false).start(work);
    }
}
