package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** Programs that must end. Each has a JVM of its own, since a hang would keep a class or a carrier for good. */
class ProgressTest {
    private static final List<String> ONE_CARRIER =
            List.of("-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1");

    @OnRealDevices
    void anInitialiserMayLaunchAKernelWhoseLiftIsWaitingForIt(String name) throws Exception {
        TestDevices.assumePresent(name);
        assertEnds(List.of(), LiftDuringInitialiser.class, name);
    }

    @Test
    void anInitialiserMayLaunchAKernelThatHasRunOutsideOne() throws Exception {
        assertEnds(List.of(), WarmKernelInInitialiser.class);
    }

    @Test
    void aLaunchLetsOtherVirtualThreadsRun() throws Exception {
        assertEnds(ONE_CARRIER, Bystander.class);
    }

    @OnRealDevices
    void aTurnEndsThoughItsWaitersAreInsideSynchronized(String name) throws Exception {
        TestDevices.assumePresent(name);
        assertEnds(ONE_CARRIER, PinnedWaiters.class, name);
    }

    private static void assertEnds(List<String> flags, Class<?> program, String... arguments) throws Exception {
        assertTrue(ChildJvm.run(flags, Map.of(), program, arguments).contains("ended"));
    }

    interface Operator extends Serializable {
        int of(int i);
    }

    private static int[] tabulate(Device device, int n, Operator operator) {
        int[] table = new int[n];
        device.forEach(n, i -> table[i] = operator.of(i));
        return table;
    }

    static final class LiftDuringInitialiser {
        static final CountDownLatch INITIALISING = new CountDownLatch(1);
        static final Thread MAIN = Thread.currentThread();
        static Device device;

        static final class Table {
            static final int[] SQUARES;

            static {
                INITIALISING.countDown();
                Eventually.holds("the main thread is lifting", () -> isLifting(MAIN));
                SQUARES = tabulate(device, 3, i -> i * i);
            }
        }

        public static void main(String[] arguments) {
            device = Device.open(arguments[0]);
            Task other = Task.onPlatformThread(() -> assertEquals(4, Table.SQUARES[2]));
            Eventually.opens(INITIALISING);
            assertArrayEquals(new int[] {1, 2, 5}, tabulate(device, 3, i -> Table.SQUARES[i] + 1));
            other.finish();
            System.out.println("ended");
        }

        static boolean isLifting(Thread thread) {
            return Arrays.stream(thread.getStackTrace())
                    .anyMatch(frame -> frame.getClassName().startsWith("dev.gatun.jit.lift"));
        }
    }

    static final class WarmKernelInInitialiser {
        static final int N = 1 << 22;
        static final Device JVM = Device.open("jvm", DeviceOptions.defaults().withLanes(3));

        static final class Tables {
            static final int[] LIFTED = tabulate(JVM, N, _ -> 2);
            static final int[] OPAQUE = tabulateOpaquely(_ -> 3);
        }

        public static void main(String[] arguments) {
            assertEquals(N, Arrays.stream(tabulate(JVM, N, _ -> 1)).sum());
            assertEquals(N, Arrays.stream(tabulateOpaquely(_ -> 1)).sum());
            assertEquals(2 * N, Arrays.stream(Tables.LIFTED).sum());
            assertEquals(3 * N, Arrays.stream(Tables.OPAQUE).sum());
            System.out.println("ended");
        }

        /** The operator is not serializable, so the kernel cannot be lifted. */
        static int[] tabulateOpaquely(IntUnaryOperator operator) {
            int[] table = new int[N];
            JVM.forEach(N, i -> table[i] = operator.applyAsInt(i));
            return table;
        }
    }

    /** The launch is endless, until a thread that sleeps and wakes again and again stops it. */
    static final class Bystander {
        static volatile boolean stop;

        public static void main(String[] arguments) {
            try (Device jvm = Device.open("jvm", DeviceOptions.defaults().withLanes(2))) {
                Task.onPlatformThread(() -> launchBesideASleeper(jvm)).finish();
                Task.onVirtualThread(() -> launchBesideASleeper(jvm)).finish();
            }
            System.out.println("ended");
        }

        static void launchBesideASleeper(Device jvm) {
            stop = false;
            CountDownLatch running = new CountDownLatch(1);
            Task sleeper = Task.onVirtualThread(() -> {
                Eventually.opens(running);
                for (int nap = 0; nap < 50; nap++) LockSupport.parkNanos(1_000_000);
                stop = true;
            });
            try {
                jvm.forEachLong(Long.MAX_VALUE, _ -> {
                    if (Thread.currentThread().isVirtual()) running.countDown();
                    if (stop) throw new ArithmeticException();
                });
            } catch (ArithmeticException stopped) {
                sleeper.finish();
            }
        }
    }

    static final class PinnedWaiters {
        public static void main(String[] arguments) {
            int[] counts = new int[100_000], noise = new int[counts.length];
            IndexKernel slow = i -> {
                int x = noise[i];
                for (int j = 0; j < 2000; j++) x = x * x + j;
                noise[i] = x;
                counts[i]++;
            };
            try (Device device =
                    Device.open(arguments[0], DeviceOptions.defaults().withLanes(1))) {
                device.forEach(counts.length, slow);
                List<Task> tasks = new ArrayList<>();
                tasks.add(Task.onVirtualThread(() -> device.forEach(counts.length, slow)));
                for (int k = 0; k < 3; k++) {
                    Object own = new Object();
                    tasks.add(Task.onVirtualThread(() -> {
                        synchronized (own) {
                            device.forEach(counts.length, slow);
                        }
                    }));
                }
                tasks.forEach(Task::finish);
            }
            assertEquals(5 * counts.length, Arrays.stream(counts).sum());
            System.out.println("ended");
        }
    }
}
