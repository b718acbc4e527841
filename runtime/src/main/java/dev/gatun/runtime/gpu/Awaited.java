package dev.gatun.runtime.gpu;

import java.util.concurrent.locks.LockSupport;

/** Work on a device that a virtual thread waits for by polling, since a blocking downcall would hold its carrier. */
public interface Awaited {
    /** It polls this long, which covers a small kernel, before it gives up its carrier. */
    long POLL_NANOS = 40_000;

    /** It then parks for this fraction of its wait so far, which bounds the share of time lost by oversleeping. */
    int PARK_DIVISOR = 16;

    long MAX_PARK_NANOS = 1_000_000;

    boolean hasPassed();

    /** Waits until it has passed. An interrupt stays set. */
    default void poll() {
        long start = System.nanoTime();
        boolean interrupted = false;
        try {
            while (!hasPassed()) {
                long waited = System.nanoTime() - start;
                if (waited > POLL_NANOS) {
                    interrupted |= Thread.interrupted();
                    LockSupport.parkNanos(this, Math.min(waited / PARK_DIVISOR, MAX_PARK_NANOS));
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
