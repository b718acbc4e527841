package dev.gatun.runtime.stream;

import dev.gatun.runtime.backend.Queue;
import dev.gatun.runtime.backend.Step;
import dev.gatun.runtime.launch.Inventory;
import dev.gatun.runtime.launch.Order;
import dev.gatun.runtime.launch.Resource;
import dev.gatun.runtime.launch.Sink;
import dev.gatun.runtime.trace.Trace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The orders of a recording. It takes them until it is finished, and holds their arrays and code until it is disposed of. */
public final class Script extends Resource implements Sink {
    /** A recording's tickets are negative, and so differ from those of any stream. */
    private static final AtomicLong TICKETS = new AtomicLong();

    private final Inventory device;
    private final ReentrantLock lock = new ReentrantLock();
    private final List<Order> orders = new ArrayList<>();

    /** Guarded by the lock. A replay is for one queue, whose fault record its kernels write. */
    private final Map<Stream, Queue.Replay> replays = new HashMap<>();

    private volatile boolean finished;

    public Script(Inventory device) {
        this.device = device;
    }

    @Override
    public Order begin() {
        if (finished || !tryUse()) {
            throw ended();
        }
        return new Order();
    }

    @Override
    public void submit(Order order) {
        lock.lock();
        try {
            if (finished) {
                throw ended();
            }
            Step step = order.step();
            if (step.kind() == Step.Kind.FOREIGN) {
                step.setForeign(step.foreign().frozen());
            }
            step.setTicket(TICKETS.decrementAndGet());
            orders.add(order);
        } catch (RuntimeException | Error e) {
            order.release();
            throw e;
        } finally {
            lock.unlock();
            endUse();
        }
    }

    @Override
    public Trace.Mode mode() {
        return Trace.Mode.RECORDED;
    }

    @Override
    public void discard(Order order) {
        order.release();
        endUse();
    }

    public void finish() {
        lock.lock();
        try {
            finished = true;
        } finally {
            lock.unlock();
        }
    }

    /** How many launches, copies and fills there are. */
    public int size() {
        return orders.size();
    }

    boolean belongsTo(Inventory other) {
        return device.equals(other);
    }

    @Nullable
    Order find(long ticket) {
        for (Order order : orders) {
            if (order.step().ticket() == ticket) {
                return order;
            }
        }
        return null;
    }

    /** Needs a use, and the stream's turn to issue. */
    Queue.Replay replayOn(Stream stream, Queue queue) {
        lock.lock();
        try {
            Queue.Replay replay = replays.get(stream);
            if (replay == null) {
                replays.entrySet().removeIf(Script::releaseIfUnused);
                replay = queue.prepare(orders.stream().map(Order::step).toList());
                replays.put(stream, replay);
            }
            return replay;
        } finally {
            lock.unlock();
        }
    }

    @Override
    protected void dispose() {
        try {
            replays.values().forEach(Queue.Replay::release);
            replays.clear();
            orders.forEach(Order::release);
        } finally {
            device.remove(this);
        }
    }

    private static boolean releaseIfUnused(Map.Entry<Stream, Queue.Replay> prepared) {
        boolean unused = prepared.getKey().hasEnded();
        if (unused) {
            prepared.getValue().release();
        }
        return unused;
    }

    private static IllegalStateException ended() {
        return new IllegalStateException("This stream was for making a recording, which has ended");
    }
}
