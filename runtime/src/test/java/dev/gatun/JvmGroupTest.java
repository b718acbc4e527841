package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** How {@code jvm} uses threads for groups. What groups compute is in the conformance suites. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JvmGroupTest {
    private final Device jvm = Device.open("jvm", DeviceOptions.defaults().withLanes(1));

    @AfterEach
    void close() {
        jvm.close();
    }

    @Test
    void itemsThatNeverWaitNeedNoThread() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        jvm.launch(Grid.of(10, 100), _ -> threads.add(Thread.currentThread()));
        assertEquals(Set.of(Thread.currentThread()), threads);
    }

    @Test
    void aFaultUnwindsEveryWaitingItemBeforeTheLaunchThrows() {
        AtomicInteger inside = new AtomicInteger();
        RuntimeException fault = new UnsupportedOperationException();
        GroupKernel kernel = item -> {
            inside.incrementAndGet();
            try {
                if (item.localX() == 40) throw fault;
                item.barrier();
            } finally {
                inside.decrementAndGet();
            }
        };
        assertSame(fault, assertThrows(RuntimeException.class, () -> jvm.launch(Grid.of(2, 64), kernel)));
        assertEquals(0, inside.get());
    }

    @Test
    void anInterruptStaysSet() {
        Thread.currentThread().interrupt();
        jvm.launch(Grid.of(2, 8), WorkItem::barrier);
        assertTrue(Thread.interrupted());
    }

    @Test
    void anItemMayLaunchGroupsOfItsOwn() {
        Device device = jvm;
        int[] count = new int[1];
        device.launch(Grid.of(2, 3), outer -> {
            outer.barrier();
            device.launch(Grid.of(1, 4), inner -> {
                inner.barrier();
                Atomics.add(count, 0, inner.subgroup().sum(1));
            });
            outer.barrier();
        });
        assertEquals(2 * 3 * 4 * 4, count[0]);
    }

    @Test
    void anItemThatIsKeptCannotWaitLater() {
        List<WorkItem> kept = new ArrayList<>();
        jvm.launch(Grid.of(1, 2), kept::add);
        assertThrows(IllegalStateException.class, () -> kept.getFirst().barrier());
    }

    @Test
    void itemsMustAgreeOnTheLengthOfASharedArray() {
        GroupKernel kernel = item -> item.sharedInts(3 + item.localX());
        String message = assertThrows(IllegalArgumentException.class, () -> jvm.launch(Grid.of(1, 2), kernel))
                .getMessage();
        assertTrue(message.startsWith("JvmGroupTest.java:") && message.endsWith("3 and 4"), message);
    }

    @Test
    void aBarrierInAClassInitialiserIsRefusedAndDoesNotHang() {
        assertTrue(Initialised.REFUSAL.contains("class initialiser"), Initialised.REFUSAL);
    }

    @Test
    void oneCarrierIsEnough() throws Exception {
        ChildJvm.run(
                List.of("-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1"),
                Map.of(),
                Chain.class);
    }

    private static final class Initialised {
        static final String REFUSAL = launch();

        private static String launch() {
            try (Device device = Device.open("jvm")) {
                return assertThrows(
                                IllegalStateException.class, () -> device.launch(Grid.of(4, 4), item -> item.barrier()))
                        .getMessage();
            }
        }
    }

    /** Each group waits for the one before it, and one of its items waits for another. */
    static final class Chain {
        public static void main(String[] arguments) throws InterruptedException {
            int[] turns = new int[2];
            try (Device device = Device.open("jvm", DeviceOptions.defaults().withLanes(3))) {
                Thread.startVirtualThread(() -> device.launch(Grid.of(60, 8), item -> {
                            int[] ticket = item.sharedInts(1);
                            if (item.localX() == 7) Atomics.setRelease(ticket, 0, 1 + Atomics.add(turns, 0, 1));
                            while (Atomics.getAcquire(ticket, 0) != 1 + Atomics.getAcquire(turns, 1)) {}
                            item.barrier();
                            if (item.localX() == 0) Atomics.add(turns, 1, 1);
                        }))
                        .join();
            }
            assertEquals(60, turns[1]);
        }
    }
}
