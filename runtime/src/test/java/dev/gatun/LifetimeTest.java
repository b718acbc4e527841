package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class LifetimeTest {
    @Test
    void anArrayClosedDuringALaunchIsFreedAfterIt() {
        InterpreterBackend backend = new InterpreterBackend();
        try (Device device = new Device(backend)) {
            IntArray input = device.ints(new int[] {4, 5, 6});
            int[] output = new int[3];
            backend.duringLaunch = () -> {
                input.close();
                assertThrows(IllegalStateException.class, () -> input.get(0));
                assertEquals(1, backend.liveBuffers.get());
            };
            device.forEach(3, i -> output[i] = input.get(i));
            assertArrayEquals(new int[] {4, 5, 6}, output);
            assertEquals(0, backend.liveBuffers.get());
        }
    }

    @Test
    void aLaunchThatIsRefusedOrFaultsHoldsNothing() {
        InterpreterBackend backend = new InterpreterBackend();
        try (Device device = new Device(backend)) {
            IntArray first = device.ints(3), closed = device.ints(3), last = device.ints(3);
            closed.close();
            assertThrows(
                    IllegalStateException.class,
                    () -> device.forEach(3, i -> last.set(i, first.get(i) + closed.get(i))));
            assertThrows(IndexOutOfBoundsException.class, () -> device.forEach(4, i -> last.set(i, first.get(i))));
            first.close();
            last.close();
            assertEquals(0, backend.liveBuffers.get());
        }
    }

    @Test
    void closingADeviceWaitsForItsLaunchThenFreesEverythingOnce() {
        InterpreterBackend backend = new InterpreterBackend();
        Device device = new Device(backend);
        IntArray input = device.ints(new int[] {4, 5, 6});
        int[] output = new int[3];
        CountDownLatch running = new CountDownLatch(1), proceed = new CountDownLatch(1);
        backend.duringLaunch = () -> {
            running.countDown();
            Eventually.opens(proceed);
        };
        Task launch = Task.onVirtualThread(() -> device.forEach(3, i -> output[i] = input.get(i)));
        Eventually.opens(running);
        List<Task> closers = List.of(Task.onVirtualThread(device::close), Task.onPlatformThread(device::close));
        closers.forEach(closer -> Eventually.parks(closer.thread()));

        assertThrows(IllegalStateException.class, () -> device.ints(1));
        assertFalse(closers.getFirst().isDone());
        assertEquals(1, backend.liveBuffers.get());
        proceed.countDown();
        closers.forEach(Task::finish);
        assertArrayEquals(new int[] {4, 5, 6}, output);
        assertEquals(
                List.of(0, 0, 1), List.of(backend.liveBuffers.get(), backend.liveCode.get(), backend.closes.get()));
        launch.finish();
    }

    @Test
    void anUnreachableArrayIsFreed() {
        InterpreterBackend backend = new InterpreterBackend();
        try (Device device = new Device(backend)) {
            fillAndForget(device);
            Eventually.holdsAfterCollection("the array is freed", () -> backend.liveBuffers.get() == 0);
        }
    }

    @Test
    void anUnreachableDeviceIsClosed() {
        InterpreterBackend backend = new InterpreterBackend();
        fillAndForget(new Device(backend));
        Eventually.holdsAfterCollection("the device is closed", () -> backend.closes.get() == 1);
        assertEquals(0, backend.liveCode.get());
    }

    @OnRealDevices
    void aFinishedLaunchKeepsNoCapturedArray(String name) {
        try (Device device = TestDevices.open(name)) {
            List<Reference<int[]>> arrays = List.of(launchAndForget(device, 10), launchAndForget(device, 1 << 20));
            Eventually.holdsAfterCollection(
                    "the arrays are collected", () -> arrays.stream().allMatch(array -> array.refersTo(null)));
        }
    }

    @OnRealDevices
    void aUseThatRacesWithClosingTheArrayIsRightOrRefused(String name) {
        try (Device device = TestDevices.open(name)) {
            for (int round = 0; round < 30; round++) {
                IntArray array = device.ints(sevens(100_000));
                race(array, array::close);
            }
        }
    }

    @OnRealDevices
    void aUseThatRacesWithClosingTheDeviceIsRightOrRefused(String name) {
        for (int round = 0; round < 15; round++) {
            Device device = TestDevices.open(name);
            race(device.ints(sevens(100_000)), device::close);
        }
    }

    /** Reads the array in three ways, each until it is refused, and closes it once all have succeeded. */
    private static void race(IntArray array, Runnable close) {
        int n = (int) array.length();
        int[] expected = sevens(n);
        List<Runnable> uses = List.of(
                () -> assertEquals(7, array.get(n - 1)), () -> assertArrayEquals(expected, array.toArray()), () -> {
                    int[] copy = new int[n];
                    array.device().forEach(n, i -> copy[i] = array.get(i));
                    assertArrayEquals(expected, copy);
                });
        CountDownLatch going = new CountDownLatch(uses.size());
        List<Task> users = uses.stream()
                .map(use -> Task.onPlatformThread(() -> {
                    try {
                        use.run();
                    } finally {
                        going.countDown();
                    }
                    IllegalStateException refusal = assertThrows(IllegalStateException.class, () -> repeat(use));
                    assertTrue(refusal.getMessage().contains("closed"), refusal.getMessage());
                }))
                .toList();
        Eventually.opens(going);
        close.run();
        users.forEach(Task::finish);
    }

    private static void repeat(Runnable use) {
        while (!Thread.currentThread().isInterrupted()) use.run();
    }

    private static int[] sevens(int length) {
        int[] values = new int[length];
        Arrays.fill(values, 7);
        return values;
    }

    private static void fillAndForget(Device device) {
        IntArray array = device.ints(3);
        device.forEach(3, i -> array.set(i, i));
        assertEquals(2, array.get(2));
    }

    private static Reference<int[]> launchAndForget(Device device, int n) {
        int[] array = new int[n];
        device.forEach(n, i -> array[i] = i);
        assertEquals(n - 1, array[n - 1]);
        return new WeakReference<>(array);
    }
}
