package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.runtime.threads.Rethrow;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JvmDeviceTest {
    private final Device jvm = Device.open("jvm", DeviceOptions.defaults().withLanes(3));

    @AfterEach
    void close() {
        jvm.close();
    }

    @Test
    void itRunsCodeThatOtherDevicesRefuse() {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        jvm.forEach(2, 2, (x, y) -> seen.add(x + "," + y));
        assertEquals(Set.of("0,0", "1,0", "0,1", "1,1"), seen);
    }

    @Test
    void anExceptionIsRethrownAsItIsEvenIfChecked() {
        IOException failure = new IOException();
        IndexKernel kernel = i -> {
            if (i == 70_000) throw Rethrow.asItIs(failure);
        };
        assertSame(failure, assertThrows(IOException.class, () -> jvm.forEach(100_000, kernel)));
        jvm.forEach(70_000, kernel);
    }

    @Test
    void misuseIsFoundInCodeThatCannotBeLifted() {
        Set<Integer> ran = ConcurrentHashMap.newKeySet();
        IntArray closed = jvm.ints(1);
        closed.close();
        assertThrows(IllegalStateException.class, () -> jvm.forEach(1, i -> closed.set(i, ran.add(i) ? 1 : 0)));
        try (Device other = Device.open("jvm")) {
            IntArray foreign = other.ints(1);
            assertThrows(IllegalArgumentException.class, () -> jvm.forEach(1, i -> foreign.set(i, ran.add(i) ? 1 : 0)));
        }
        assertEquals(Set.of(), ran);
    }

    @Test
    void anArrayClosedDuringALaunchStaysUsableByItAlone() {
        IntArray direct = jvm.ints(new int[] {4});
        AtomicReference<IntArray> hidden = new AtomicReference<>(jvm.ints(new int[] {5}));
        CountDownLatch running = new CountDownLatch(1), closed = new CountDownLatch(1);
        int[] sum = new int[1];
        Task launch = Task.onPlatformThread(() -> jvm.forEach(1, i -> {
            running.countDown();
            Eventually.opens(closed);
            sum[i] = direct.get(i) + hidden.get().get(i);
        }));
        Eventually.opens(running);
        direct.close();
        hidden.get().close();
        assertThrows(IllegalStateException.class, () -> direct.get(0));
        closed.countDown();
        launch.finish();
        assertEquals(9, sum[0]);
    }

    @Test
    void aKernelMayLaunchOnTheArrayThatItWrites() {
        Device device = jvm;
        int[] grid = new int[40 * 1000];
        device.forEach(40, row -> device.forEach(1000, column -> grid[row * 1000 + column]++));
        assertEquals(grid.length, Arrays.stream(grid).filter(cell -> cell == 1).count());
    }

    @Test
    void aKernelMayCloseItsOwnDevice() {
        Device device = jvm;
        IntArray array = device.ints(new int[] {8});
        int[] out = new int[1];
        device.forEach(1, i -> {
            device.close();
            out[i] = array.get(i);
        });
        assertEquals(8, out[0]);
        assertThrows(IllegalStateException.class, () -> array.get(0));
    }

    @Test
    void aClassInitialiserMayLaunch() {
        assertEquals(1 << 20, Arrays.stream(Table.ONES).sum());
    }

    @Test
    void lanesComeFromTheGivenFactoryAndEndWithTheDevice() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        DeviceOptions options = DeviceOptions.defaults()
                .withLanes(2)
                .withThreadFactory(Thread.ofPlatform().daemon().name("mine").factory());
        try (Device device = Device.open("jvm", options)) {
            CountDownLatch both = new CountDownLatch(2);
            device.forEach(2, _ -> {
                threads.add(Thread.currentThread());
                both.countDown();
                Eventually.opens(both);
            });
        }
        assertTrue(threads.remove(Thread.currentThread()));
        Thread lane = threads.iterator().next();
        assertEquals("mine", lane.getName());
        Eventually.holds("the lane ends", () -> !lane.isAlive());
    }

    @Test
    void itLoadsNoBindingsAndIsNotLimitedByDirectMemory() throws Exception {
        String log = ChildJvm.run(List.of("-verbose:class", "-XX:MaxDirectMemorySize=1m"), Map.of(), OnJvm.class);
        assertTrue(log.contains("dev.gatun.runtime.jvm.ArenaBuffer"));
        assertEquals(
                List.of(),
                log.lines().filter(line -> line.contains("dev.gatun.bindings.")).toList());
    }

    private static final class Table {
        static final int[] ONES = ones();

        private static int[] ones() {
            int[] values = new int[1 << 20];
            try (Device device = Device.open("jvm", DeviceOptions.defaults().withLanes(3))) {
                for (int round = 0; round < 3; round++) device.forEach(values.length, i -> values[i] = 1);
            }
            return values;
        }
    }

    static final class OnJvm {
        public static void main(String[] arguments) {
            try (Device device = Device.open("jvm")) {
                IntArray array = device.ints(1 << 22);
                device.forEach(2, i -> array.set(i, i + 1));
                assertArrayEquals(new int[] {1, 2, 0}, Arrays.copyOf(array.toArray(), 3));
            }
        }
    }
}
