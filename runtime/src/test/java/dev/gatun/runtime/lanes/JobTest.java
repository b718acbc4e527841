package dev.gatun.runtime.lanes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Eventually;
import dev.gatun.Task;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JobTest {
    private static final int GRANULE = 8;

    @Test
    void callersThatShareLanesCoverTheirRangesOnceAndNoLaneServesTwo() {
        Lanes lanes = new Lanes(new LaneSettings(4, null));
        AtomicIntegerArray serving = new AtomicIntegerArray(4);
        Runnable caller = () -> {
            AtomicReference<int[]> visits = new AtomicReference<>();
            Job job = new Job(
                    lanes,
                    (lane, begin, end) -> {
                        assertTrue(lane == 0 || serving.compareAndSet(lane, 0, 1));
                        assertEquals(0, begin % GRANULE);
                        int[] counts = visits.get();
                        for (long i = begin; i < end; i++) counts[(int) i]++;
                        serving.set(lane, 0);
                        return true;
                    },
                    GRANULE);
            Pace pace = new Pace();
            for (int round = 0; round < 200; round++) {
                int n = 1 + round * round * 7;
                visits.set(new int[n]);
                job.run(n, round % 2 == 0 ? pace : new Pace(), 0);
                assertEquals(n, IntStream.of(visits.get()).filter(v -> v == 1).count());
            }
        };
        List.of(Task.onPlatformThread(caller), Task.onVirtualThread(caller), Task.onVirtualThread(caller))
                .forEach(Task::finish);
        lanes.close();
    }

    @Test
    void theCallerFinishesAloneIfLanesCannotStartOrNeverRun() {
        List<ThreadFactory> factories = List.of(
                _ -> null,
                _ -> {
                    throw new IllegalStateException("no threads today");
                },
                _ -> Thread.ofVirtual().start(() -> {}),
                _ -> Thread.ofVirtual().unstarted(() -> {}));
        for (ThreadFactory factory : factories) {
            AtomicLong done = new AtomicLong();
            Job job = new Job(
                    new Lanes(new LaneSettings(3, factory)),
                    (_, begin, end) -> done.addAndGet(end - begin) > 0,
                    GRANULE);
            job.run(100_000, new Pace(), 0);
            job.run(100_000, new Pace(), 0);
            assertEquals(200_000, done.get());
        }
    }

    @Test
    void heavyItemsGoOutOneGranuleAtATime() {
        Set<Long> sizes = ConcurrentHashMap.newKeySet();
        Work heavy = (_, begin, end) -> {
            sizes.add(end - begin);
            long start = System.nanoTime();
            while (System.nanoTime() - start < 1_000_000) LockSupport.parkNanos(1_000_000);
            return true;
        };
        new Job(new Lanes(new LaneSettings(2, null)), heavy, GRANULE).run(20 * GRANULE, new Pace(), 0);
        assertEquals(Set.of((long) GRANULE), sizes);
    }

    @Test
    void aStalePaceDoesNotEnlargeTheFirstSliceBeyondWhatIsSureToBeQuick() {
        for (long safe : new long[] {0, 64}) {
            Pace stale = new Pace();
            stale.record(0.01f);
            AtomicLong first = new AtomicLong();
            Work once = (_, begin, end) -> !first.compareAndSet(0, end - begin);
            new Job(new Lanes(new LaneSettings(1, null)), once, GRANULE).run(1_000_000, stale, safe);
            assertEquals(Math.max(GRANULE, safe), first.get());
        }
    }

    @Test
    void aLaunchThatWasQuickLastTimeAsksForNoLaneBeforeItsFirstSlice() {
        AtomicInteger started = new AtomicInteger();
        Lanes lanes = new Lanes(new LaneSettings(4, work -> {
            started.incrementAndGet();
            return Thread.ofVirtual().unstarted(work);
        }));
        Pace quick = new Pace();
        quick.record(1);
        new Job(lanes, (_, _, _) -> false, GRANULE).run(100, quick, 100);
        assertEquals(0, started.get());
    }

    @Test
    void aHelpersExceptionStopsAnEndlessRangeAndReachesTheCaller() {
        Error failure = new StackOverflowError();
        AtomicBoolean failing = new AtomicBoolean(true);
        Work work = (lane, _, _) -> {
            if (lane != 0 && failing.get()) throw failure;
            LockSupport.parkNanos(200_000);
            return true;
        };
        Job job = new Job(new Lanes(new LaneSettings(2, null)), work, GRANULE);
        assertSame(failure, assertThrows(StackOverflowError.class, () -> job.run(Long.MAX_VALUE, new Pace(), 0)));
        failing.set(false);
        job.run(100, new Pace(), 0);
    }

    @Test
    void theCallerWaitsForARunningSliceThroughAnInterrupt() {
        CountDownLatch helping = new CountDownLatch(1), proceed = new CountDownLatch(1);
        AtomicReference<Thread> helper = new AtomicReference<>();
        Work work = (lane, _, _) -> {
            if (lane == 0) {
                Eventually.opens(helping);
                Thread.currentThread().interrupt();
            } else {
                helper.set(Thread.currentThread());
                helping.countDown();
                Eventually.opens(proceed);
            }
            return true;
        };
        Task caller = Task.onPlatformThread(() -> {
            new Job(new Lanes(new LaneSettings(2, null)), work, 1).run(2, new Pace(), 0);
            assertTrue(Thread.interrupted());
        });
        Eventually.opens(helping);
        Eventually.parks(caller.thread());
        assertFalse(caller.isDone());
        proceed.countDown();
        caller.finish();

        assertTrue(helper.get().isVirtual());
        Eventually.holds("the idle lane ends", () -> !helper.get().isAlive());
    }
}
