package dev.gatun.tune;

import dev.gatun.Device;
import dev.gatun.DeviceStream;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Candidates whose order is certain, and which note how they are called. */
final class Calls {
    record Add(IntArray x, int amount) {}

    /** The names of the candidates that ran on the caller's own arrays. */
    final List<String> real = Collections.synchronizedList(new ArrayList<>());

    final AtomicInteger onScratch = new AtomicInteger();
    private final Set<IntArray> own = ConcurrentHashMap.newKeySet();

    static Tunable.Builder<Add> builder() {
        return Tunable.builder("add", call -> TuningKey.ofSizes(call.x().length()));
    }

    static void add(LaunchTarget target, Add call) {
        target.forEach(call.x().length(), i -> call.x().set(i, call.x().get(i) + call.amount()));
    }

    static List<String> names(List<Tunable.Timing> ranking) {
        return ranking.stream().map(Tunable.Timing::candidate).toList();
    }

    Add call(Device device, int length) {
        Add call = new Add(device.ints(length), 1);
        own.add(call.x());
        return call;
    }

    /** The device idles between its two events for as long as this sleeps. */
    Tunable.Candidate<Add> taking(String name, int millis) {
        return (target, call) -> {
            if (own.contains(call.x())) {
                real.add(name);
            } else {
                onScratch.incrementAndGet();
                idle(target, millis);
            }
            add(target, call);
        };
    }

    Tunable<Add> slowAndFast() {
        return builder()
                .candidate("slow", taking("slow", 40))
                .candidate("fast", taking("fast", 0))
                .build();
    }

    static void idle(LaunchTarget target, int millis) {
        ((DeviceStream) target).sync();
        for (long end = System.nanoTime() + millis * 1_000_000L; System.nanoTime() < end; )
            LockSupport.parkNanos(end - System.nanoTime());
    }
}
