package dev.gatun.runtime.jvm;

import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.backend.KernelScope;
import dev.gatun.runtime.jvm.Item.State;
import dev.gatun.runtime.lanes.Breaks;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs the items of one group after another, as coroutines.
 *
 * <p>One item runs at a time, and its thread holds the <em>baton</em>, which guards every field here and in the items. An
 * item that has not started runs on whichever thread is free, so a kernel that never waits needs only the lane's. An item
 * that waits keeps its thread and passes the baton on, to a new virtual thread if the next item has none.
 *
 * <p>After a failure no item starts, and each that waits is resumed only to be unwound.
 */
final class Group implements KernelScope.Watch {
    /** So many atomic accesses take about as long as letting others run a few times. */
    private static final int ACCESSES_PER_TURN = 1024;

    private static final ThreadFactory THREADS = Thread.ofVirtual()
            .name("gatun-item")
            .inheritInheritableThreadLocals(false)
            .factory();

    private final GroupLaunch launch;
    private final Failure failure;
    private final int subgroupSize;
    private final Item[] items;
    private final SharedArrays shared;
    private final Breaks breaks = new Breaks();
    private final int[] position = new int[3];

    /** The active items, apart from the one that runs. */
    private final ArrayDeque<Item> queue = new ArrayDeque<>();

    /** The number of active items in each subgroup. */
    private final int[] active;

    private Thread lane = Thread.currentThread();
    private @Nullable Item running;
    private int accesses;

    /** The thread that may run. Writing it publishes all else. */
    private volatile @Nullable Thread baton;

    Group(GroupLaunch launch) {
        this.launch = launch;
        failure = launch.failure();
        subgroupSize = launch.device().subgroupSize();
        shared = new SharedArrays(launch.device());
        items = new Item[(int) launch.groups().size()];
        for (int k = 0; k < items.length; k++) {
            items[k] = new Item(this, launch.groups(), subgroupSize, k);
        }
        active = new int[Math.ceilDiv(items.length, subgroupSize)];
        breaks.restart(System.nanoTime());
    }

    /** Returns when every item of the group with this number has ended. */
    void run(long number) {
        Groups groups = launch.groups();
        position[0] = (int) (number % groups.countX());
        position[1] = (int) (number / groups.countX() % groups.countY());
        position[2] = (int) (number / groups.countX() / groups.countY());
        shared.clear();
        for (Item item : items) {
            activate(item);
            queue.addLast(item);
        }
        lane = Thread.currentThread();
        baton = lane;
        runNewItems(queue.removeFirst());
        awaitBaton();
    }

    int position(int dimension) {
        return position[dimension];
    }

    SharedArrays shared() {
        return shared;
    }

    /** Returns when the item's barrier or subgroup operation is complete. */
    void await(Item item, State state, @Nullable Place place) {
        if (!Thread.currentThread().equals(item.thread)) {
            throw new IllegalStateException(
                    "A WorkItem can wait only on its own thread, and only until its kernel returns");
        }
        item.place = place;
        deactivate(item, state);
        switchFrom(item);
    }

    @Override
    public void mayBeWaiting() {
        if (++accesses == ACCESSES_PER_TURN) {
            accesses = 0;
            breaks.shareCarrier(true);
            Item item = Objects.requireNonNull(running);
            if (launch.maySpread()) {
                queue.addLast(item);
                switchFrom(item);
            }
            failure.abandonIfHappened();
        }
    }

    /** Runs items on this thread as long as they have not started, then passes the baton on: at the end, to the lane. */
    private void runNewItems(Item first) {
        KernelScope.Watch outer = KernelScope.enter(this);
        Item item = first;
        for (; item != null && item.thread == null; item = next()) {
            item.thread = Thread.currentThread();
            running = item;
            try {
                if (!failure.happened()) {
                    launch.call(item);
                }
            } catch (Throwable thrown) {
                failure.record(thrown);
            }
            item.thread = null;
            deactivate(item, State.ENDED);
        }
        KernelScope.exit(outer);
        pass(item == null ? lane : Objects.requireNonNull(item.thread));
    }

    /** Lets other items run until this one is next. */
    private void switchFrom(Item item) {
        Item next = Objects.requireNonNull(next());
        if (next.thread == null) {
            if (!startThread(next)) {
                // The launch has failed, so this item ends now, and its thread disposes of the next.
                queue.remove(item);
                queue.addFirst(next);
                failure.abandonIfHappened();
            }
        } else {
            pass(next.thread);
        }
        awaitBaton();
        running = item;
        failure.abandonIfHappened();
    }

    /** Returns false, with a failure recorded, if the baton stays here. */
    private boolean startThread(Item first) {
        try {
            if (!launch.maySpread()) {
                throw new IllegalStateException(
                        "On jvm, items that wait for each other run on threads of their own, so such a kernel can neither be launched from a class initialiser nor use a segment of a confined arena");
            }
            Thread thread = THREADS.newThread(() -> runNewItems(first));
            baton = thread;
            thread.start();
            return true;
        } catch (RuntimeException | Error e) {
            baton = Thread.currentThread();
            failure.record(e);
            return false;
        }
    }

    private void pass(Thread thread) {
        baton = thread;
        if (!thread.equals(Thread.currentThread())) {
            LockSupport.unpark(thread);
        }
    }

    /** An interrupt stays set. */
    private void awaitBaton() {
        Thread self = Thread.currentThread();
        boolean interrupted = false;
        while (!self.equals(baton)) {
            interrupted |= Thread.interrupted();
            LockSupport.park(this);
        }
        if (interrupted) {
            self.interrupt();
        }
    }

    /** The item to run next, or null if all have ended. When none is active, the rest are at a barrier. */
    private @Nullable Item next() {
        if (queue.isEmpty()) {
            Item first = null;
            for (Item item : items) {
                if (item.state == State.AT_BARRIER) {
                    first = first == null ? item : first;
                    checkSamePlace(first, item, "group wait at different barriers");
                    activate(item);
                    queue.addLast(item);
                }
            }
        }
        return queue.pollFirst();
    }

    private void activate(Item item) {
        item.state = State.ACTIVE;
        active[item.index / subgroupSize]++;
    }

    private void deactivate(Item item, State state) {
        boolean wasActive = item.state == State.ACTIVE;
        item.state = state;
        if (wasActive && --active[item.index / subgroupSize] == 0) {
            completeOperation(item.index & -subgroupSize);
        }
    }

    /** For a subgroup with no active item. Its members go first, so that few items hold threads at once. */
    private void completeOperation(int base) {
        int end = Math.min(items.length, base + subgroupSize);
        Item first = null;
        int votes = 0;
        for (int k = base; k < end; k++) {
            if (items[k].state == State.AT_OPERATION) {
                first = first == null ? items[k] : first;
                checkSamePlace(first, items[k], "subgroup are at different subgroup operations");
                votes |= (items[k].operand & 1) << (k - base);
            }
        }
        for (int k = end - 1; first != null && k >= base; k--) {
            Item member = items[k];
            if (member.state == State.AT_OPERATION) {
                member.result = member.place != null ? votes : items[Math.min(base + member.from, end - 1)].operand;
                activate(member);
                queue.addFirst(member);
            }
        }
    }

    private void checkSamePlace(Item one, Item other, String problem) {
        if (!Objects.equals(one.place, other.place) && !failure.happened()) {
            failure.record(new IllegalStateException("The items of a " + problem + ": " + describe(one) + ", and "
                    + describe(other) + ", in group " + Arrays.toString(position)));
        }
    }

    private static String describe(Item item) {
        return "item " + item.index + (item.place == null ? " inside a reduction" : " at " + item.place);
    }
}
