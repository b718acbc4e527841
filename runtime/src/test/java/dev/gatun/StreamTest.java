package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class StreamTest {
    private static final int N = 1000;

    /** Holds a stream back until it is opened, by a kernel that waits for a word which a blocking launch then sets. */
    static final class Gate implements AutoCloseable {
        private final IntArray word;

        Gate(DeviceStream stream) {
            IntArray flag = stream.device().ints(1);
            word = flag;
            // Loading code may wait for a GPU's running kernels.
            set(0);
            // Should a driver call wait for this kernel all the same, the test fails after some seconds and does not
            // hang.
            long tries = stream.device().name().startsWith("cuda") ? 30_000_000 : Long.MAX_VALUE;
            stream.forEach(1, _ -> {
                long left = tries;
                while (left > 0 && flag.getAcquire(0) == 0) left--;
            });
        }

        private void set(int value) {
            IntArray flag = word;
            flag.device().forEach(1, _ -> flag.setRelease(0, value));
        }

        @Override
        public void close() {
            set(1);
        }
    }

    static void add(LaunchTarget target, IntArray x, int amount) {
        target.forEach(x.length(), i -> x.set(i, x.get(i) + amount));
    }

    static void triple(LaunchTarget target, IntArray x) {
        target.forEach(x.length(), i -> x.set(i, x.get(i) * 3));
    }

    static void read(LaunchTarget target, IntArray x, IntArray indexes) {
        target.forEach(1, i -> x.set(0, x.get(indexes.get(i))));
    }

    /** Loads the kernels above before any gate is shut. */
    static Device open(String name) {
        Device device = TestDevices.open(name);
        try (IntArray x = device.ints(N)) {
            add(device, x, 0);
            triple(device, x);
            read(device, x, x);
        }
        return device;
    }

    static void assertAllAre(int expected, IntArray x) {
        int[] wanted = new int[(int) x.length()];
        Arrays.fill(wanted, expected);
        assertArrayEquals(wanted, x.toArray());
    }

    @OnRealDevices
    void workRunsInOrderWithTheValuesThatEachLaunchCaptured(String name) {
        try (Device device = open(name);
                DeviceStream stream = device.newStream()) {
            IntArray x = device.ints(N);
            int expected = 0;
            for (int k = 0; k < 5000; k++) {
                add(stream, x, k);
                triple(stream, x);
                expected = (expected + k) * 3;
            }
            stream.sync();
            assertAllAre(expected, x);
        }
    }

    @OnRealDevices
    void everyKindOfLaunchCanBeQueued(String name) {
        try (Device device = open(name)) {
            DeviceStream stream = device.defaultStream();
            IntArray x = device.ints(24);
            stream.forEach(6, 4, (i, j) -> x.set(6 * j + i, 1));
            stream.forEach(2, 3, 4, (i, j, k) -> x.atomicAdd(6 * k + 2 * j + i, 10));
            stream.forEachLong(24, i -> x.atomicAdd(i, 100), KernelOption.UNCHECKED_INDEXING);
            stream.launch(Grid.of(3, 8), item -> {
                int[] count = item.sharedInts(1);
                Atomics.add(count, 0, 1000);
                item.barrier();
                x.atomicAdd(item.globalX(), count[0]);
            });
            stream.forEach(0, i -> x.set(i, -1));
            stream.close();
            assertAllAre(8111, x);
            assertSame(stream, device.defaultStream());
            stream.sync();
        }
    }

    @OnRealDevices
    void callsReturnBeforeTheWorkAndEventsSayWhenItIsDone(String name) throws Exception {
        try (Device device = open(name);
                DeviceStream stream = device.newStream()) {
            IntArray x = device.ints(N);
            DeviceEvent before = stream.recordEvent();
            DeviceEvent after;
            CompletableFuture<Void> future;
            try (Gate _ = new Gate(stream)) {
                add(stream, x, 5);
                after = stream.recordEvent();
                future = stream.completion();
                before.await();
                Thread.sleep(30);
                assertFalse(after.isDone());
                assertFalse(future.isDone());
            }
            future.get(60, TimeUnit.SECONDS);
            assertTrue(after.isDone());
            assertAllAre(5, x);
            assertTrue(after.since(before).isPositive());
            assertEquals(after.since(before), before.since(after).negated());
            after.close();
            after.await();
            after.completion().get();
            assertThrows(IllegalStateException.class, () -> after.since(before));
        }
    }

    @OnRealDevices
    void aStreamWaitsForAnothersEvent(String name) throws Exception {
        try (Device device = open(name);
                DeviceStream first = device.newStream();
                DeviceStream second = device.newStream()) {
            IntArray x = device.ints(N);
            DeviceEvent end;
            try (Gate _ = new Gate(first)) {
                add(first, x, 1);
                try (DeviceEvent added = first.recordEvent()) {
                    second.waitFor(added);
                }
                triple(second, x);
                end = second.recordEvent();
                Thread.sleep(30);
                assertFalse(end.isDone());
            }
            end.await();
            assertAllAre(3, x);
        }
    }

    @OnRealDevices
    void streamsOfTwoDevicesMayWaitForEachOtherInTurn(String name) {
        try (Device device = open(name);
                Device host = open("jvm");
                DeviceStream here = device.newStream();
                DeviceStream there = host.newStream()) {
            IntArray x = device.ints(N);
            IntArray y = host.ints(N);
            for (int k = 0; k < 400; k++) {
                add(here, x, 1);
                there.waitFor(here.recordEvent());
                add(there, y, 1);
                here.waitFor(there.recordEvent());
            }
            here.sync();
            assertAllAre(400, x);
            assertAllAre(400, y);
            assertThrows(
                    IllegalArgumentException.class, () -> here.recordEvent().since(there.recordEvent()));
        }
    }

    @OnRealDevices
    void aFaultSkipsLaterWorkUntilSyncHasThrownIt(String name) {
        try (Device device = open(name);
                DeviceStream stream = device.newStream()) {
            IntArray x = device.ints(N);
            IntArray bad = device.ints(new int[] {N + 7});
            add(stream, x, 1);
            DeviceEvent before = stream.recordEvent();
            read(stream, x, bad);
            for (int k = 0; k < 600; k++) add(stream, x, 100);
            DeviceEvent after = stream.recordEvent();

            assertThrows(IndexOutOfBoundsException.class, after::await);
            before.await();
            var failed = assertThrows(
                    ExecutionException.class, () -> stream.completion().get());
            assertInstanceOf(IndexOutOfBoundsException.class, failed.getCause());
            add(stream, x, 100);
            triple(device, x);
            var fault = assertThrows(IndexOutOfBoundsException.class, stream::sync);
            assertEquals("Index 1007 out of bounds for length 1000", fault.getMessage());
            assertTrue(Arrays.stream(fault.getStackTrace())
                    .anyMatch(frame -> frame.getMethodName().startsWith("lambda$read")));
            assertAllAre(3, x);

            add(stream, x, 1);
            stream.sync();
            assertAllAre(4, x);
        }
    }

    @OnRealDevices
    void aStreamThatWaitsForFaultedWorkHasItsFaultAndOthersDoNot(String name) {
        try (Device device = open(name);
                DeviceStream first = device.newStream();
                DeviceStream second = device.newStream();
                DeviceStream third = device.newStream()) {
            IntArray x = device.ints(N);
            third.waitFor(first.recordEvent());
            read(first, x, device.ints(new int[] {-1}));
            second.waitFor(first.recordEvent());
            third.sync();
            assertThrows(IndexOutOfBoundsException.class, second::sync);
            second.sync();
            assertThrows(IndexOutOfBoundsException.class, first::sync);
        }
    }

    @OnRealDevices
    void aThrownMessageIsMadeFromItsOwnLaunch(String name) {
        try (Device device = open(name);
                DeviceStream stream = device.newStream()) {
            for (String label : List.of("first", "second", "third")) {
                int limit = label.equals("second") ? 3 : 10;
                stream.forEach(4, i -> {
                    if (i >= limit) throw new IllegalStateException(label + " at " + i);
                });
            }
            assertEquals(
                    "second at 3",
                    assertThrows(IllegalStateException.class, stream::sync).getMessage());
        }
    }

    @OnRealDevices
    void closingThrowsAFaultThatNoSyncHas(String name) {
        try (Device device = open(name)) {
            DeviceStream stream = device.newStream();
            IntArray x = device.ints(N);
            read(stream, x, device.ints(new int[] {-1}));
            assertThrows(IndexOutOfBoundsException.class, stream::close);
            stream.close();
            assertThrows(IllegalStateException.class, () -> add(stream, x, 1));
            assertThrows(IllegalStateException.class, () -> stream.forEach(0, _ -> {}));
            assertThrows(IllegalStateException.class, stream::sync);
        }
    }

    @OnRealDevices
    void closingDoesNotThrowAgainWhatAnEventHas(String name) {
        try (Device device = open(name)) {
            var fault = assertThrows(IndexOutOfBoundsException.class, () -> {
                try (DeviceStream stream = device.newStream()) {
                    read(stream, device.ints(N), device.ints(new int[] {-1}));
                    stream.recordEvent().await();
                }
            });
            assertEquals(0, fault.getSuppressed().length);
        }
    }

    @OnRealDevices
    void aQueuedLaunchKeepsItsClosedInput(String name) {
        try (Device device = open(name);
                DeviceStream stream = device.newStream()) {
            IntArray output = device.ints(N);
            for (boolean gated : new boolean[] {false, true}) {
                IntArray input = device.ints(N);
                IntArray replacement = device.ints(N);
                add(device, input, 7);
                replacement.close();
                try (Gate _ = gated ? new Gate(stream) : null) {
                    stream.forEach(N, i -> output.set(i, input.get(i)));
                    input.close();
                    add(device, device.ints(N), 9);
                }
                stream.sync();
                assertAllAre(7, output);
            }
        }
    }

    @Test
    void aClosedArrayIsFreedAfterItsWorkThoughNobodyWaits() throws Exception {
        InterpreterBackend backend = new InterpreterBackend();
        try (Device device = new Device(backend)) {
            CountDownLatch queued = new CountDownLatch(1);
            backend.duringLaunch = () -> Eventually.opens(queued);
            IntArray x = device.ints(N);
            add(device.defaultStream(), x, 1);
            x.close();
            assertEquals(1, backend.liveBuffers.get());
            queued.countDown();
            Eventually.holds("the array is freed", () -> backend.liveBuffers.get() == 0);
        }
    }

    @OnRealDevices
    void closingTheDeviceWaitsForItsStreams(String name) throws Exception {
        Device device = open(name);
        DeviceStream stream = device.newStream();
        IntArray x = device.ints(1 << 18);
        for (int k = 0; k < 100; k++) add(stream, x, 1);
        DeviceEvent end = stream.recordEvent();
        device.close();
        assertTrue(end.isDone());
        end.completion().get();
        assertThrows(IllegalStateException.class, stream::sync);
        assertThrows(IllegalStateException.class, device::newStream);
        assertThrows(IllegalStateException.class, device::defaultStream);
        stream.close();
    }

    @OnRealDevices
    void hostMemoryAndOtherDevicesArraysAreRefusedAtOnce(String name) {
        try (Device device = open(name);
                Device other = Device.open("jvm");
                DeviceStream stream = device.newStream()) {
            int[] counts = new int[1];
            int[][] rows = {counts};
            MemorySegment segment = MemorySegment.ofArray(counts);
            IntArray x = device.ints(1);
            IntArray foreign = other.ints(1);
            List<IndexKernel> kernels = List.of(
                    i -> counts[i]++,
                    i -> x.set(i, counts[i]),
                    i -> x.set(i, rows[0][i]),
                    i -> x.set(i, segment.get(ValueLayout.JAVA_INT, 0)),
                    i -> foreign.set(i, 1));
            for (IndexKernel kernel : kernels)
                assertThrows(IllegalArgumentException.class, () -> stream.forEach(1, kernel));
            assertThrows(IllegalArgumentException.class, () -> stream.forEach(-1, _ -> {}));
            stream.sync();
        }
    }

    @OnRealDevices
    void threadsMayShareAStreamOrHaveTheirOwn(String name) throws Exception {
        try (Device device = open(name);
                DeviceStream shared = device.newStream()) {
            IntArray total = device.ints(N);
            try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
                List<Future<?>> tasks = new ArrayList<>();
                for (int t = 0; t < 100; t++) {
                    int amount = t;
                    tasks.add(threads.submit(() -> {
                        try (DeviceStream own = device.newStream();
                                IntArray x = device.ints(N)) {
                            for (int k = 0; k < 20; k++) {
                                add(own, x, amount);
                                add(shared, total, 1);
                                if (k % 7 == 0) shared.sync();
                            }
                            own.completion().join();
                            assertAllAre(20 * amount, x);
                        }
                    }));
                }
                for (Future<?> task : tasks) task.get();
            }
            shared.sync();
            assertAllAre(2000, total);
        }
    }

    @Test
    void onJvmAKernelThatCannotBeCompiledIsQueuedTooAndCannotWaitForItsStream() {
        try (Device device = Device.open("jvm");
                DeviceStream stream = device.newStream()) {
            List<IntArray> arrays = List.of(device.ints(1));
            List<Integer> seen = new ArrayList<>();
            try (Gate _ = new Gate(stream)) {
                stream.forEach(1, i -> seen.add(arrays.get(i).get(0)));
                arrays.getFirst().close();
            }
            stream.sync();
            assertEquals(List.of(0), seen);
            stream.forEach(1, _ -> stream.sync());
            assertThrows(IllegalStateException.class, stream::sync);
        }
    }

    @Test
    void onJvmAClassInitialiserMayUseAStream() {
        try (Device device = Device.open("jvm")) {
            Initialised.Argument.device = device;
            assertEquals(6, Initialised.VALUE);
        }
    }

    static final class Initialised {
        static final class Argument {
            static Device device;
        }

        static final int VALUE;

        static {
            try (DeviceStream stream = Argument.device.newStream()) {
                IntArray x = Argument.device.ints(4);
                stream.forEach(4, i -> x.atomicAdd(0, i));
                LockSupport.parkNanos(20_000_000);
                stream.sync();
                VALUE = x.get(0);
            }
        }
    }
}
