package dev.gatun;

import static dev.gatun.compile.ProcessMode.COMPILE_AND_AUTOTUNE;
import static dev.gatun.compile.ProcessMode.COMPILE_ONLY;
import static dev.gatun.compile.ProcessMode.EXECUTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.compile.CompileQueue;
import dev.gatun.compile.LaunchMode;
import dev.gatun.compile.ModeOverride;
import dev.gatun.compile.ProcessMode;
import dev.gatun.compile.Statistics;
import dev.gatun.compile.StatisticsCollector;
import dev.gatun.compile.StreamMode;
import dev.gatun.compile.WarmUp;
import dev.gatun.runtime.modes.Tallies;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class LaunchModeTest {
    private final InterpreterBackend backend = new InterpreterBackend();
    private final MemoryStore store = new MemoryStore();
    private final Device device = store.open(backend);
    private final StatisticsCollector collector = new StatisticsCollector();
    private final IntArray x = device.ints(4);

    @org.junit.jupiter.api.AfterEach
    void close() {
        device.close();
    }

    /** Each amount is a kernel of its own. */
    private static void add(LaunchTarget target, IntArray x, int amount) {
        Constant<Integer> constant = Constant.of(amount);
        target.forEach(4, i -> x.set(i, x.get(i) + constant.get()));
    }

    private Statistics.Kernels counts() {
        return collector.reader().snapshot().kernels();
    }

    @Test
    void theTwoModesResolveByTheTable() {
        List<LaunchMode> discarding = List.of(LaunchMode.QUEUE, LaunchMode.QUEUE, LaunchMode.COMPILE);
        List<LaunchMode> byDefault = List.of(LaunchMode.EXECUTE, LaunchMode.QUEUE, LaunchMode.COMPILE);
        List<ProcessMode> modes = List.of(EXECUTE, COMPILE_ONLY, COMPILE_AND_AUTOTUNE);
        for (int k = 0; k < modes.size(); k++) {
            try (ModeOverride _ = collector.open(modes.get(k))) {
                assertEquals(modes.get(k), ProcessMode.current());
                assertEquals(byDefault.get(k), LaunchMode.of(device));
                try (ModeOverride _ = StreamMode.EXECUTE.open(device)) {
                    assertEquals(LaunchMode.EXECUTE, LaunchMode.of(device));
                }
                try (ModeOverride _ = StreamMode.DISCARD.open(device)) {
                    assertEquals(discarding.get(k), LaunchMode.of(device.defaultStream()));
                }
            }
        }
        assertEquals(EXECUTE, ProcessMode.current());
    }

    @Test
    void theSamePairJoinsAndAnotherIsRefusedAndChangesNothing() throws Exception {
        ModeOverride first = collector.open(COMPILE_ONLY);
        try (ModeOverride _ = collector.open(COMPILE_ONLY)) {
            first.close();
            first.close();
            assertThrows(IllegalStateException.class, () -> collector.open(EXECUTE));
            assertThrows(IllegalStateException.class, () -> new StatisticsCollector().open(COMPILE_ONLY));
            assertEquals(
                    COMPILE_ONLY,
                    CompletableFuture.supplyAsync(ProcessMode::current).get());
        }
        assertEquals(EXECUTE, ProcessMode.current());
    }

    @Test
    void aStreamsNewestOverrideDecidesForItAloneAndTheyCloseInAnyOrder() {
        try (DeviceStream stream = device.newStream()) {
            ModeOverride oldest = StreamMode.DISCARD.open(stream);
            ModeOverride middle = StreamMode.EXECUTE.open(stream);
            ModeOverride newest = StreamMode.DISCARD.open(stream);
            add(stream, x, 1);
            add(device, x, 10);
            middle.close();
            assertEquals(LaunchMode.QUEUE, LaunchMode.of(stream));
            try (ModeOverride _ = StreamMode.EXECUTE.open(stream)) {
                newest.close();
                add(stream, x, 100);
            }
            assertEquals(LaunchMode.QUEUE, LaunchMode.of(stream));
            oldest.close();
            add(stream, x, 1000);
        }
        assertEquals(1110, x.get(0));
        assertEquals(0, counts().registered(), "work under no process override counts nowhere");
    }

    @Test
    void queueOnlyRecordsEachKernelOnceAndTheNextLoadCompilesThemAllInOrder() {
        List<String> loaded = new ArrayList<>();
        backend.onLoad = function -> loaded.add(function.toString());
        try (ModeOverride _ = collector.open(COMPILE_ONLY);
                DeviceStream stream = device.newStream()) {
            for (int k = 0; k < 12; k++) add(k % 2 == 0 ? device : stream, x, 701 + k % 6);
            stream.sync();
        }
        assertEquals(6, CompileQueue.of(device).size());
        assertEquals(new Statistics.Kernels(6, 0, 0, 0, 0, 0, 0), counts());
        assertEquals(0, x.get(0));

        add(device, x, 707);
        assertEquals(707, x.get(0));
        assertEquals(0, CompileQueue.of(device).size());
        assertEquals(
                new Statistics.Kernels(6, 6, 0, 0, 0, 0, 6), counts(), "they count to the collector that was open");
        for (int k = 0; k < 7; k++) assertTrue(loaded.get(k).contains((701 + k) + ":i32"));
    }

    @Test
    void aBatchCompilesOnSeveralThreads() {
        org.junit.jupiter.api.Assumptions.assumeTrue(
                Runtime.getRuntime().availableProcessors() > 1, "needs two processors");
        CountDownLatch both = new CountDownLatch(2);
        try (Device parallel = new Device(new InterpreterBackend("interpreter", _ -> {
                    both.countDown();
                    Eventually.opens(both);
                }));
                ModeOverride _ = collector.open(COMPILE_ONLY)) {
            add(parallel, parallel.ints(4), 1);
            add(parallel, parallel.ints(4), 2);
            CompileQueue.of(parallel).compile();
        }
        assertEquals(2, counts().compiled());
    }

    @OnRealDevices
    void compileDoesAllButRunWhileCopiesAndFillsStillRun(String name) {
        try (Device real = store.open(name)) {
            IntArray y = real.ints(4);
            Recording recording = real.record(stream -> add(stream, y, 1));
            try (ModeOverride _ = collector.open(COMPILE_AND_AUTOTUNE)) {
                add(real, y, 5);
                assertEquals(name.equals("jvm") ? 0 : 1, counts().stored());
                y.fill(3);
                assertEquals(3, y.atomicAdd(1, 1));
                y.set(2, 9);
                real.defaultStream().replay(recording);
                real.defaultStream().sync();
            }
            assertArrayEquals(new int[] {3, 4, 9, 3}, y.toArray());
            Statistics.Kernels before = counts();
            try (ModeOverride _ = collector.open(EXECUTE)) {
                add(real, y, 5);
            }
            assertEquals(8, y.get(0));
            assertEquals(before, counts());
        }
    }

    @Test
    void closingTheDeviceCompilesNothingAndAbandonsItsQueue() {
        try (ModeOverride _ = collector.open(COMPILE_ONLY)) {
            add(device, x, 1);
        }
        device.close();
        assertEquals(0, backend.loads.get());
        assertEquals(new Statistics.Kernels(1, 0, 0, 0, 1, 0, 0), counts());
        assertThrows(IllegalStateException.class, CompileQueue.of(device)::compile);
    }

    @Test
    void aQueuedKernelsFailureIsThrownByItsLaunchAndALaterOneTriesAgain() {
        AtomicBoolean broken = new AtomicBoolean(true);
        try (Device flaky = new Device(new InterpreterBackend("interpreter", _ -> {
            if (broken.getAndSet(false)) throw new DeviceException("no compiler today");
        }))) {
            IntArray y = flaky.ints(4);
            try (ModeOverride _ = collector.open(COMPILE_ONLY)) {
                add(flaky, y, 1);
                CompileQueue.of(flaky).compile();
                add(flaky, y, 1);
            }
            assertEquals(
                    "no compiler today",
                    collector.failures().getFirst().exception().getMessage());
            try (ModeOverride _ = collector.open(EXECUTE)) {
                assertThrows(DeviceException.class, () -> add(flaky, y, 1));
                assertEquals(new Statistics.Kernels(1, 0, 0, 1, 0, 0, 0), counts());
                add(flaky, y, 1);
            }
            assertEquals(1, y.get(0));
            assertEquals(new Statistics.Kernels(2, 1, 0, 1, 0, 0, 0), counts());
        }
    }

    @Test
    void aDiscardedLaunchListsItsRefusalOnceButThrowsMisuse() {
        IndexKernel printing = i -> System.out.println(i);
        IntArray closed = device.ints(4);
        closed.close();
        try (ModeOverride _ = collector.open(COMPILE_AND_AUTOTUNE)) {
            device.forEach(1, printing);
            device.forEach(1, printing);
            assertThrows(IllegalStateException.class, () -> add(device, closed, 1));
        }
        assertEquals(new Statistics.Kernels(1, 0, 0, 1, 0, 0, 0), counts());
        assertInstanceOf(
                KernelCompileException.class, collector.failures().getFirst().exception());
        assertThrows(KernelCompileException.class, () -> device.forEach(1, printing));
    }

    @Test
    void codeThatTheDeviceRefusesIsNotStoredAndStoredCodeThatItRefusesIsCompiledAgain() {
        AtomicInteger refusals = new AtomicInteger(1);
        Consumer<dev.gatun.jit.ir.Function> refuse = _ -> {
            if (refusals.getAndDecrement() > 0) throw new DeviceException("too many registers");
        };
        backend.onLoad = refuse;
        try (ModeOverride _ = collector.open(EXECUTE)) {
            assertThrows(DeviceException.class, () -> add(device, x, 1));
            assertEquals(new Statistics.Kernels(1, 1, 0, 0, 0, 1, 0), counts());
            assertTrue(store.entries.isEmpty());
            add(device, x, 1);

            InterpreterBackend second = new InterpreterBackend();
            second.onLoad = refuse;
            refusals.set(1);
            try (Device other = store.open(second)) {
                IntArray y = other.ints(4);
                add(other, y, 1);
                assertEquals(1, y.get(0));
            }
        }
        assertEquals(new Statistics.Kernels(4, 3, 1, 0, 0, 2, 2), counts());
    }

    @Test
    void aBatchThatThrowsAbandonsWhatHasNotSettled() {
        try (Device doomed = new Device(new InterpreterBackend("interpreter", _ -> {
                    throw new StackOverflowError();
                }));
                ModeOverride _ = collector.open(COMPILE_ONLY)) {
            for (int k = 1; k <= 5; k++) add(doomed, doomed.ints(4), k);
            assertThrows(StackOverflowError.class, CompileQueue.of(doomed)::compile);
        }
        assertEquals(new Statistics.Kernels(5, 0, 0, 0, 5, 0, 0), counts());
    }

    @Test
    void aWarmUpRunsTheWorkloadTwiceWithoutItsKernelsAndReportsItsProgress() {
        List<ProcessMode> passes = new ArrayList<>();
        List<String> progress = new CopyOnWriteArrayList<>();
        Runnable workload = () -> {
            passes.add(ProcessMode.current());
            add(device, x, 1);
            add(device, x, 2);
        };
        WarmUp.Report report = WarmUp.run(workload, step -> progress.add(step.toString()));
        assertEquals(List.of(COMPILE_ONLY, COMPILE_AND_AUTOTUNE), passes);
        assertEquals(
                new Statistics.Kernels(2, 2, 0, 0, 0, 0, 2), report.statistics().kernels());
        assertTrue(progress.contains("compiling: 0 of 2 kernels, 0 of 0 tuning keys"), progress::toString);
        assertEquals("done: 2 of 2 kernels, 0 of 0 tuning keys", progress.getLast());
        assertEquals(0, x.get(0));
        workload.run();
        assertEquals(3, x.get(0));
        assertEquals(2, backend.loads.get());

        assertThrows(ArithmeticException.class, () -> WarmUp.run(() -> Math.addExact(Integer.MAX_VALUE, x.get(0))));
        assertEquals(EXECUTE, ProcessMode.current());
    }

    @Test
    void readersThatRaceWritersNeverSeeMoreSettledThanRegisteredOrMoreAfterwardsThanSettled() throws Exception {
        Tallies tallies = new Tallies(() -> {});
        List<Thread> writers = new ArrayList<>();
        for (int t = 0; t < 3; t++) {
            writers.add(Thread.ofPlatform().start(() -> {
                for (int k = 0; k < 400_000; k++) {
                    Tallies.Item kernel = tallies.register(Tallies.Count.KERNEL_REGISTERED);
                    kernel.settle(k % 2 == 0 ? Tallies.Count.KERNEL_COMPILED : Tallies.Count.KERNEL_LOADED);
                    kernel.afterwards(k % 3 == 0 ? Tallies.Count.KERNEL_REFUSED : Tallies.Count.KERNEL_STORED);
                    Tallies.Item key = tallies.register(Tallies.Count.KEY_REGISTERED);
                    key.settle(Tallies.Count.KEY_MEASURED);
                    key.afterwards(Tallies.Count.KEY_PERSISTED);
                }
            }));
        }
        Runnable reader = () -> {
            long before = 0;
            while (writers.stream().anyMatch(Thread::isAlive)) {
                Statistics seen = tallies.snapshot();
                assertTrue(seen.kernels().settled() <= seen.kernels().registered());
                assertTrue(seen.kernels().refused() + seen.kernels().stored()
                        <= seen.kernels().settled());
                assertTrue(seen.tuning().settled() <= seen.tuning().registered());
                assertTrue(seen.tuning().persisted() <= seen.tuning().measured());
                assertTrue(before <= seen.kernels().registered());
                before = seen.kernels().registered();
            }
        };
        CompletableFuture<Void> other = CompletableFuture.runAsync(reader);
        reader.run();
        other.get();
        assertEquals(1_200_000, tallies.snapshot().kernels().settled());
    }

    @Test
    void threadsThatWantTheSameKernelsRegisterAndCompileEachOnce() throws Exception {
        try (ModeOverride _ = collector.open(EXECUTE);
                var threads = java.util.concurrent.Executors.newVirtualThreadPerTaskExecutor()) {
            List<java.util.concurrent.Future<Integer>> sums = new ArrayList<>();
            for (int t = 0; t < 40; t++) {
                sums.add(threads.submit(() -> {
                    IntArray y = device.ints(4);
                    for (int k = 1; k <= 10; k++) add(device, y, k);
                    return y.get(0);
                }));
            }
            for (var sum : sums) assertEquals(55, sum.get());
        }
        assertEquals(new Statistics.Kernels(10, 10, 0, 0, 0, 0, 10), counts());
    }
}
