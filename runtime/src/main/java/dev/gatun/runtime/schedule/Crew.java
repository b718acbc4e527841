package dev.gatun.runtime.schedule;

import dev.gatun.lanes.Schedule.Wait;
import dev.gatun.runtime.threads.Log;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs kernels on several threads, of which the caller is the first. Thread t takes the steps of the lanes that equal t modulo the
 * number of threads.
 *
 * <p>Each run has a new <em>epoch</em>. Each lane has one word: the epoch, how many of its steps are complete, and whether the next
 * has been claimed. Words only grow, so nothing is cleared between runs, and a thread that wakes in a later run can claim nothing
 * by mistake. A step is claimed before it runs, so a caller that has waited too long runs the steps that nobody has started.
 */
@SuppressWarnings("ThreadPriorityCheck") // Only a yield gives a virtual thread's carrier to others.
public final class Crew {
    /** The longs between two words, which keeps each in a pair of cache lines of its own. */
    private static final int PAD = 16;

    private static final int EPOCH_SHIFT = 22;
    private static final long LOW_BITS = (1L << EPOCH_SHIFT) - 1;
    private static final int SPINS = 2000;
    private static final long IDLE_NANOS = 200_000;
    private static final long RETIRE_NANOS = 2_000_000_000;

    /** Other virtual threads get a lane's carrier this often. */
    private static final long TURN_NANOS = 10_000_000;

    // The words before the lanes'.
    private static final int ORDER = PAD;
    private static final int SLEEPERS = 2 * PAD;
    private static final int FAILURE = 2 * PAD + 1;
    private static final int FIRST_LANE = 3;

    /** A step with its place in the kernel, and in its lane. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Slot(int index, int task, int lane, int before, Wait[] waits) {}

    private final class Plan {
        final Slot[] all;
        final Slot[][] byThread = new Slot[workers.length][];
        final Wait[] ends;

        Plan(Contents image, Contents.Kernel kernel) {
            int[] counts = new int[image.lanes()];
            List<Slot> slots = new ArrayList<>();
            for (Contents.Step step : kernel.steps()) {
                int lane = image.tasks().get(step.task()).lane();
                slots.add(new Slot(
                        slots.size(),
                        step.task(),
                        lane,
                        counts[lane]++,
                        step.waits().toArray(new Wait[0])));
            }
            all = slots.toArray(new Slot[0]);
            for (int k = 0; k < byThread.length; k++) {
                int thread = k;
                byThread[k] = slots.stream()
                        .filter(slot -> slot.lane % byThread.length == thread)
                        .toArray(Slot[]::new);
            }
            ends = IntStream.range(0, counts.length)
                    .filter(lane -> counts[lane] > 0)
                    .mapToObj(lane -> new Wait(lane, counts[lane]))
                    .toArray(Wait[]::new);
        }
    }

    private final IntPredicate runTask;
    private final ThreadFactory factory;
    private final @Nullable Thread[] workers;
    private final Plan[] plans;
    private final AtomicLongArray words;
    private long epoch;
    private volatile boolean closed;

    /** {@code runTask} returns whether the task succeeded. */
    public Crew(Contents image, int threads, ThreadFactory factory, IntPredicate runTask) {
        this.runTask = runTask;
        this.factory = factory;
        workers = new Thread[threads];
        plans = image.kernels().stream().map(kernel -> new Plan(image, kernel)).toArray(Plan[]::new);
        words = new AtomicLongArray((FIRST_LANE + image.lanes() + 1) * PAD);
        words.set(SLEEPERS, 1);
    }

    /** Returns the first task in the kernel's order that failed, or -1. No step after a failed one starts once that is known. */
    public int run(int kernel) {
        Plan plan = plans[kernel];
        long now = ++epoch << EPOCH_SHIFT;
        words.set(ORDER, now | kernel);
        if (words.get(SLEEPERS) != 0) {
            wake();
        }
        int helped = 0;
        for (Slot slot : plan.byThread[0]) {
            for (Wait wait : slot.waits) {
                helped = awaitOrHelp(plan, now, wait, helped);
            }
            tryRun(slot, now);
        }
        for (Wait end : plan.ends) {
            helped = awaitOrHelp(plan, now, end, helped);
        }
        long failure = words.get(FAILURE);
        return failure >= now ? plan.all[(int) (LOW_BITS - (failure - now))].task : -1;
    }

    public void close() {
        closed = true;
        for (Thread worker : workers) {
            LockSupport.unpark(worker);
        }
    }

    /** The steps before {@code helped} are known to be complete. So the next one's waits are over, and it can be claimed. */
    private int awaitOrHelp(Plan plan, long now, Wait wait, int helped) {
        int next = helped;
        for (int spins = next > 0 ? SPINS : 0; !isComplete(wait.lane(), wait.count(), now); spins++) {
            if (spins < SPINS) {
                Thread.onSpinWait();
                continue;
            }
            Slot slot = plan.all[next];
            if (isComplete(slot.lane, slot.before + 1, now) || tryRun(slot, now)) {
                next++;
                spins = SPINS;
            } else if (spins < 2 * SPINS) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
                spins = SPINS;
            }
        }
        return next;
    }

    private boolean isComplete(int lane, int count, long now) {
        return count == 0 || words.getAcquire(wordOf(lane)) >= now + 2L * count;
    }

    /** The step's waits are over, and its lane's earlier steps are complete. Returns false if another thread has it. */
    private boolean tryRun(Slot slot, long now) {
        int word = wordOf(slot.lane);
        long claimed = now + 2L * slot.before + 1;
        long seen = words.getAcquire(word);
        if (seen >= claimed || !words.compareAndSet(word, seen, claimed)) {
            return false;
        }
        try {
            // The earlier a step is, the greater its mark.
            long mark = now + LOW_BITS - slot.index;
            if (words.get(FAILURE) < mark && !runTask.test(slot.task)) {
                words.accumulateAndGet(FAILURE, mark, Math::max);
            }
        } finally {
            words.setRelease(word, claimed + 1);
        }
        return true;
    }

    private static int wordOf(int lane) {
        return (FIRST_LANE + lane) * PAD;
    }

    /** A worker that retires at this moment misses one run, which the caller then finishes. It leaves the word set for the next. */
    private void wake() {
        words.set(SLEEPERS, 0);
        for (int k = 1; k < workers.length; k++) {
            Thread worker = workers[k];
            if (worker != null && worker.isAlive()) {
                LockSupport.unpark(worker);
                continue;
            }
            int thread = k;
            try {
                workers[k] = worker = factory.newThread(() -> work(thread));
                if (worker != null) {
                    worker.start();
                }
            } catch (RuntimeException | OutOfMemoryError e) {
                Log.write(Level.WARNING, "A lane has no thread, so the caller does its work", e);
            }
        }
    }

    private void work(int thread) {
        long seen = 0;
        long turn = System.nanoTime();
        for (int runs = 1; ; runs++) {
            seen = nextOrder(seen);
            if (seen == 0) {
                return;
            }
            long now = seen & ~LOW_BITS;
            for (Slot slot : plans[(int) (seen & LOW_BITS)].byThread[thread]) {
                await(slot.lane, slot.before, now);
                for (Wait wait : slot.waits) {
                    await(wait.lane(), wait.count(), now);
                }
                tryRun(slot, now);
            }
            if (runs % 16 == 0 && System.nanoTime() - turn > TURN_NANOS) {
                Thread.yield();
                turn = System.nanoTime();
            }
        }
    }

    private void await(int lane, int count, long now) {
        for (int spins = 1; !isComplete(lane, count, now) && !closed; spins++) {
            if (spins % SPINS == 0) {
                Thread.yield();
            }
            Thread.onSpinWait();
        }
    }

    /** Returns 0 if the worker is to end. */
    private long nextOrder(long seen) {
        long idleSince = 0;
        for (int spins = 1; !closed; spins++) {
            long order = words.getAcquire(ORDER);
            if (order != seen) {
                return order;
            }
            Thread.onSpinWait();
            if (spins % 256 != 0) {
                continue;
            }
            idleSince = idleSince == 0 ? System.nanoTime() : idleSince;
            long idle = System.nanoTime() - idleSince;
            if (idle > IDLE_NANOS) {
                words.set(SLEEPERS, 1);
                if (idle > RETIRE_NANOS) {
                    break;
                }
                if (words.get(ORDER) == seen) {
                    LockSupport.parkNanos(RETIRE_NANOS);
                }
            }
        }
        return 0;
    }
}
