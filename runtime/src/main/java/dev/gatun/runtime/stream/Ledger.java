package dev.gatun.runtime.stream;

import dev.gatun.DeviceLostException;
import dev.gatun.runtime.backend.Queue;
import dev.gatun.runtime.launch.Allocation;
import dev.gatun.runtime.launch.Order;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * What a stream has issued and not yet <em>retired</em>, in order, and its fault. Retiring an entry, once the device has
 * passed it, ends its uses and settles its event.
 *
 * <p>Its lock is never held during a wait or a call to another ledger, so streams that wait for each other's events
 * cannot deadlock here.
 */
final class Ledger {
    /** A place in the stream. It has an order, a replay, an event, or a wait for one. It is reusable. */
    static final class Entry {
        long number;

        @Nullable
        Order order;

        @Nullable
        Script script;

        @Nullable
        Event event;

        @Nullable
        Event awaited;
    }

    /** A fault, and the number of the entry that had it. */
    private record Failure(long number, Mishap exception) {}

    private final Queue queue;
    private final ReentrantLock lock = new ReentrantLock();
    private final Deque<Entry> pending = new ArrayDeque<>();
    private final Deque<Entry> idleEntries = new ArrayDeque<>();
    private final Deque<Order> idleOrders = new ArrayDeque<>();
    private final Deque<Event> events = new ArrayDeque<>();
    /** The next order to hand out, which spares a lone issuer the lock. */
    private final AtomicReference<@Nullable Order> spare = new AtomicReference<>();

    // Written under the lock, whose release publishes them without a fence of their own.
    private final AtomicLong last = new AtomicLong();
    private final AtomicLong retired = new AtomicLong();
    private volatile @Nullable Failure failure;

    Ledger(Queue queue) {
        this.queue = queue;
    }

    /** The number of the latest entry. They count from 1. */
    long last() {
        return last.get();
    }

    long backlog() {
        return last.get() - retired.get();
    }

    boolean hasFailed() {
        return failure != null;
    }

    @Nullable
    Mishap failure() {
        Failure known = failure;
        return known == null ? null : known.exception();
    }

    Order newOrder() {
        Order ready = spare.getAndSet(null);
        if (ready != null) {
            return ready;
        }
        lock.lock();
        try {
            return idleOrders.isEmpty() ? new Order() : idleOrders.pop();
        } finally {
            lock.unlock();
        }
    }

    /** Adds the next entry, before its work is issued. It takes over one use of each thing that it is given. */
    void add(@Nullable Order order, @Nullable Script script, @Nullable Event event, @Nullable Event awaited) {
        lock.lock();
        try {
            Entry entry = idleEntries.isEmpty() ? new Entry() : idleEntries.pop();
            entry.number = last.get() + 1;
            entry.order = order;
            entry.script = script;
            entry.event = event;
            entry.awaited = awaited;
            pending.add(entry);
            if (event != null) {
                events.add(event);
            }
            last.setRelease(entry.number);
            if (spare.get() == null) {
                spare.setRelease(idleOrders.poll());
            }
        } finally {
            lock.unlock();
        }
    }

    /** The earliest event that is not settled. */
    @Nullable
    Event firstEvent() {
        lock.lock();
        try {
            return events.peek();
        } finally {
            lock.unlock();
        }
    }

    /** How many uses of an array the pending orders have. */
    int usesOf(Allocation allocation) {
        lock.lock();
        try {
            int uses = 0;
            for (Entry entry : pending) {
                uses += entry.order == null ? 0 : entry.order.usesOf(allocation);
            }
            return uses;
        } finally {
            lock.unlock();
        }
    }

    /** Retires the entries up to this number, which the device has passed. */
    void retire(long number) {
        for (Event unsettled = retireSettled(number); unsettled != null; unsettled = retireSettled(number)) {
            unsettled.settleForWaiter();
        }
    }

    /** Retires the entries up to this number, which a lost device will never pass. */
    void loseThrough(long number, DeviceLostException cause) {
        lock.lock();
        try {
            fail(retired.get(), new Mishap(() -> cause));
            while (retired.get() < number) {
                retireFirst();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Retires everything, after the device has failed. What has not failed already does so with that exception. */
    void abandon(Throwable cause) {
        lock.lock();
        try {
            fail(retired.get(), new Mishap(() -> cause));
            while (!pending.isEmpty()) {
                retireFirst();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Returns the fault, if any, and forgets it. Every entry must be retired. */
    @Nullable
    Mishap takeFailure() {
        Failure taken = failure;
        if (taken == null) {
            return null;
        }
        queue.clearFault();
        failure = null;
        return taken.exception();
    }

    /** Stops at a wait for an event whose own stream has yet to say how it went, and returns that. */
    private @Nullable Event retireSettled(long number) {
        lock.lock();
        try {
            if (retired.get() < number) {
                findFault();
            }
            while (retired.get() < number) {
                Event awaited = pending.getFirst().awaited;
                if (awaited != null && !awaited.isSettled()) {
                    return awaited;
                }
                retireFirst();
            }
            return null;
        } finally {
            lock.unlock();
        }
    }

    /** A step of a recording does not say which replay it was in, so the earliest that is pending is blamed. */
    private void findFault() {
        Queue.Fault fault = queue.fault();
        if (fault == null) {
            return;
        }
        for (Entry entry : pending) {
            Order order = entry.script != null ? entry.script.find(fault.ticket()) : entry.order;
            if (order != null && order.step().ticket() == fault.ticket()) {
                fail(entry.number, new Mishap(order.explainer(fault)));
                return;
            }
        }
    }

    private void fail(long number, Mishap exception) {
        Failure known = failure;
        if (known == null || number < known.number()) {
            failure = new Failure(number, exception);
        }
    }

    private void retireFirst() {
        Entry entry = pending.remove();
        Order order = entry.order;
        if (order != null) {
            order.release();
            idleOrders.push(order);
        }
        if (entry.script != null) {
            entry.script.endUse();
        }
        Event awaited = entry.awaited;
        if (awaited != null) {
            Mishap inherited = awaited.failure();
            if (inherited != null) {
                fail(entry.number, inherited);
            }
            awaited.endUse();
        }
        if (entry.event != null) {
            Failure known = failure;
            events.remove().settleAs(known != null && known.number() < entry.number ? known.exception() : null);
        }
        retired.setRelease(entry.number);
        entry.order = null;
        entry.script = null;
        entry.event = null;
        entry.awaited = null;
        idleEntries.push(entry);
    }
}
