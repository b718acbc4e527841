package dev.gatun.runtime.tuning;

import dev.gatun.runtime.backend.InitialiserCheck;
import dev.gatun.runtime.launch.Launcher;
import dev.gatun.runtime.modes.Tallies;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What all tunables share on one open device: the turn to measure, and the keys that are gathered and not yet measured. */
final class Bench {
    /** A thread gives up on its turn if no measurement ends for this long: the holder may be waiting for that thread. */
    private static final long PATIENCE_SECONDS = 60;

    private static final Map<Launcher, Bench> OPEN = new ConcurrentHashMap<>();

    private final ReentrantLock turn = new ReentrantLock();
    private final AtomicLong turnsEnded = new AtomicLong();
    private final Map<Object, Tallies.Item> gathered = new HashMap<>();
    private boolean closed;

    private Bench() {}

    /** Throws if the device is closed. */
    static Bench of(Launcher device) {
        device.beginUse();
        try {
            return OPEN.computeIfAbsent(device, _ -> {
                Bench bench = new Bench();
                device.onClose(() -> {
                    OPEN.remove(device);
                    bench.close();
                });
                return bench;
            });
        } finally {
            device.endUse();
        }
    }

    /** Measurements would disturb each other, so they take turns. Returns whether it has the turn. An interrupt stays set. */
    boolean awaitTurn() {
        if (turn.tryLock()) {
            return true;
        }
        // The holder's candidates may need the class that this thread is initialising.
        if (!new InitialiserCheck().allowsOtherThreads()) {
            return false;
        }
        boolean interrupted = false;
        try {
            while (true) {
                long before = turnsEnded.get();
                try {
                    boolean taken = turn.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS);
                    if (taken || turnsEnded.get() == before) {
                        return taken;
                    }
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void endTurn() {
        turnsEnded.incrementAndGet();
        turn.unlock();
    }

    synchronized void register(Object key, Tallies tallies) {
        if (!closed) {
            gathered.computeIfAbsent(key, _ -> tallies.register(Tallies.Count.KEY_REGISTERED));
        }
    }

    /** The item of a key that was gathered, which the caller then settles. */
    synchronized Tallies.@Nullable Item take(Object key) {
        return gathered.remove(key);
    }

    private synchronized void close() {
        closed = true;
        gathered.values().forEach(item -> item.abandon(Tallies.Count.KEY_ABANDONED));
        gathered.clear();
    }
}
