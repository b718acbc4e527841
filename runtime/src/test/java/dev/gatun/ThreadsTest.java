package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThreadsTest {
    private static final int THREADS = 10_000;

    @OnRealDevices
    void tenThousandVirtualThreadsEachGetTheirOwnResultsAndFaults(String name) {
        try (Device device = TestDevices.open(name)) {
            Crowd.launchOn(device, THREADS / TestDevices.thinning(name));
        }
    }

    @OnRealDevices
    void theyDoSoOnASingleCarrierToo(String name) throws Exception {
        TestDevices.assumePresent(name);
        List<String> flags =
                List.of("-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1");
        String threads = String.valueOf(THREADS / TestDevices.thinning(name));
        assertTrue(ChildJvm.run(flags, Map.of(), Crowd.class, name, threads).contains(threads + " threads were right"));
    }

    @OnRealDevices
    void launchesThatWriteTheSameArraysTakeTurnsAcrossDevices(String name) {
        int n = 3000, threads = 6, rounds = 50;
        int[] a = new int[n], b = new int[n];
        try (Device device = TestDevices.open(name);
                Device jvm = Device.open("jvm")) {
            IntStream.range(0, threads)
                    .mapToObj(thread -> Task.onPlatformThread(() -> {
                        // Opposite orders would deadlock launches that took one array at a time.
                        int[] first = thread % 2 == 0 ? a : b, second = thread % 2 == 0 ? b : a;
                        for (int round = 0; round < rounds; round++) {
                            (thread < 4 ? device : jvm).forEach(n, i -> {
                                first[i]++;
                                second[i]++;
                            });
                        }
                    }))
                    .toList()
                    .forEach(Task::finish);
        }
        int[] expected = new int[n];
        Arrays.fill(expected, threads * rounds);
        assertArrayEquals(expected, a);
        assertArrayEquals(expected, b);
    }

    @Test
    void launchesThatOnlyReadTheSameArrayDoNotWait() {
        InterpreterBackend backend = new InterpreterBackend();
        CountDownLatch together = new CountDownLatch(2);
        backend.duringLaunch = () -> {
            together.countDown();
            Eventually.opens(together);
        };
        int[] shared = {5}, left = new int[1], right = new int[1];
        try (Device device = new Device(backend)) {
            Task other = Task.onVirtualThread(() -> device.forEach(1, i -> left[i] = shared[i]));
            device.forEach(1, i -> right[i] = shared[i]);
            other.finish();
        }
        assertEquals(10, left[0] + right[0]);
    }

    @OnRealDevices
    void anInterruptedThreadFinishesItsLaunchAndStaysInterrupted(String name) {
        try (Device device = TestDevices.open(name)) {
            Runnable launch = () -> {
                int[] out = new int[1 << 21];
                Thread.currentThread().interrupt();
                device.forEach(out.length, i -> out[i] = 1);
                assertTrue(Thread.interrupted());
                assertEquals(out.length, Arrays.stream(out).sum());
            };
            Task.onPlatformThread(launch).finish();
            Task.onVirtualThread(launch).finish();
        }
    }

    static final class Crowd {
        public static void main(String[] arguments) {
            try (Device device =
                    Device.open(arguments[0], DeviceOptions.defaults().withLanes(4))) {
                launchOn(device, Integer.parseInt(arguments[1]));
            }
            System.out.println(arguments[1] + " threads were right");
        }

        static void launchOn(Device device, int threads) {
            int[] total = new int[16];
            IntArray squares =
                    device.ints(IntStream.range(0, 64).map(i -> i * i).toArray());
            CountDownLatch go = new CountDownLatch(1);
            List<Task> tasks = IntStream.range(0, threads)
                    .mapToObj(id -> Task.onVirtualThread(() -> {
                        Eventually.opens(go);
                        launchAs(id, device, squares, total);
                    }))
                    .toList();
            go.countDown();
            tasks.forEach(Task::finish);
            for (int count : total) assertEquals(threads, count);
        }

        private static void launchAs(int id, Device device, IntArray squares, int[] total) {
            // Some ranges are long enough to want lanes.
            int[] own = new int[id % 500 == 0 ? 1 << 19 : 100];
            device.forEach(own.length, i -> own[i] = id + squares.get(i & 63));
            for (int i = 0; i < own.length; i++) assertEquals(id + (i & 63) * (i & 63), own[i]);
            if (id % 50 == 0) {
                IndexOutOfBoundsException fault = assertThrows(
                        IndexOutOfBoundsException.class, () -> device.forEach(1, i -> own[i] = squares.get(64 + id)));
                assertEquals("Index " + (64 + id) + " out of bounds for length 64", fault.getMessage());
            }
            device.forEach(total.length, i -> total[i]++);
        }
    }
}
