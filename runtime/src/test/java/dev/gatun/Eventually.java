package dev.gatun;

import static org.junit.jupiter.api.Assertions.fail;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what other threads or the collector will do. The limit only turns a hang into a failure. */
public final class Eventually {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private Eventually() {}

    public static void holds(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > LIMIT.toNanos()) fail("it never happened that " + what);
            LockSupport.parkNanos(1_000_000);
        }
    }

    public static void holdsAfterCollection(String what, BooleanSupplier condition) {
        holds(what, () -> {
            System.gc();
            LockSupport.parkNanos(10_000_000);
            return condition.getAsBoolean();
        });
    }

    public static void parks(Thread thread) {
        holds(thread + " waits", () -> thread.getState() == Thread.State.WAITING);
    }

    public static void opens(CountDownLatch latch) {
        try {
            if (!latch.await(LIMIT.toSeconds(), TimeUnit.SECONDS)) fail("a latch never opened");
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
