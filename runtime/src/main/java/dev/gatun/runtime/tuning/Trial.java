package dev.gatun.runtime.tuning;

import dev.gatun.Device;
import dev.gatun.DeviceEvent;
import dev.gatun.DeviceLostException;
import dev.gatun.DeviceStream;
import dev.gatun.compile.ModeOverride;
import dev.gatun.compile.StreamMode;
import dev.gatun.runtime.launch.Bridge;
import dev.gatun.runtime.threads.Log;
import dev.gatun.runtime.tuning.Definition.Entrant;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the candidates of one key on scratch copies of one call's arguments, on a stream of its own. */
final class Trial<A> implements AutoCloseable {
    /** What the trial that encloses this thread's call is doing. */
    enum Phase {
        GATHERING,
        MEASURING
    }

    private static final ThreadLocal<@Nullable Phase> PHASE = new ThreadLocal<>();

    private final Definition<A> tunable;
    private final Device device;
    private final List<Entrant<A>> candidates;
    private final Copies copies;
    private final A arguments;
    private final Map<String, Throwable> failures = new LinkedHashMap<>();
    private final Map<String, String> rejected = new LinkedHashMap<>();

    /** The originals are complete. */
    Trial(Definition<A> tunable, Device device, List<Entrant<A>> candidates, A originals) {
        this.tunable = tunable;
        this.device = device;
        this.candidates = candidates;
        copies = new Copies(tunable.tolerance());
        try {
            arguments = tunable.scratchOf(originals, copies);
            copies.reset();
        } catch (RuntimeException | Error e) {
            copies.close();
            throw e;
        }
    }

    /** Null outside every candidate that a trial runs. */
    static @Nullable Phase enclosing() {
        return PHASE.get();
    }

    /** Queues or compiles each candidate's kernels. Copies and fills run all the same, which is why this needs scratch too. */
    void gather() {
        onStream(Phase.GATHERING, StreamMode.DISCARD, stream -> {
            for (Entrant<A> candidate : candidates) {
                // Without its kernels' results a candidate may well throw. What is really wrong shows when it is
                // measured.
                var _ = attempt(candidate, stream, () -> candidate.body().accept(stream, arguments));
            }
            return Ranking.NONE;
        });
    }

    /** Each candidate first runs once untimed, which compiles it, tunes what it calls, and gives the output to check. */
    Ranking measure() {
        return onStream(Phase.MEASURING, StreamMode.EXECUTE, stream -> {
            List<Entrant<A>> inOrder = new ArrayList<>(candidates);
            if (inOrder.remove(tunable.reference())) {
                inOrder.addFirst(tunable.reference());
            }
            List<Entrant<A>> sound = new ArrayList<>();
            for (Entrant<A> candidate : inOrder) {
                if (sample(candidate, stream) < 0) {
                    continue;
                }
                String difference = sound.isEmpty() ? null : copies.difference();
                if (difference != null) {
                    reject(
                            candidate,
                            Level.WARNING,
                            "its output is not that of " + sound.getFirst().name() + ": " + difference);
                    continue;
                }
                if (sound.isEmpty()) {
                    copies.expect();
                }
                sound.add(candidate);
            }
            Map<String, Long> nanos = new LinkedHashMap<>();
            Race.run(sound, candidate -> sample(candidate, stream))
                    .forEach((candidate, time) -> nanos.put(candidate.name(), time));
            return new Ranking(nanos, rejected);
        });
    }

    /** What the candidates threw, the reference's first. */
    Collection<Throwable> failures() {
        return failures.values();
    }

    @Override
    public void close() {
        copies.close();
    }

    private Ranking onStream(Phase phase, StreamMode mode, Function<DeviceStream, Ranking> work) {
        Phase outer = PHASE.get();
        PHASE.set(phase);
        try (DeviceStream stream = device.newStream();
                ModeOverride _ = mode.open(stream)) {
            return work.apply(stream);
        } finally {
            PHASE.set(outer);
        }
    }

    /** The device's time for one run on fresh copies, or -1 if it failed. */
    private long sample(Entrant<A> candidate, DeviceStream stream) {
        copies.reset();
        long[] nanos = new long[1];
        Throwable failure = attempt(candidate, stream, () -> {
            try (DeviceEvent start = stream.recordEvent()) {
                candidate.body().accept(stream, arguments);
                try (DeviceEvent end = stream.recordEvent()) {
                    nanos[0] = end.since(start).toNanos();
                }
            }
        });
        if (failure == null) {
            return Math.max(0, nanos[0]);
        }
        failures.put(candidate.name(), failure);
        // A sweep is expected to go past a device's limits, which launches refuse in this way.
        reject(
                candidate,
                failure instanceof IllegalArgumentException ? Level.DEBUG : Level.WARNING,
                "it threw " + failure);
        return -1;
    }

    /** Leaves the stream idle and without a fault. Returns the candidate's failure, and throws the device's. */
    private @Nullable Throwable attempt(Entrant<A> candidate, DeviceStream stream, Runnable run) {
        Throwable failure = null;
        for (Runnable step : List.of(run, stream::sync)) {
            try {
                step.run();
            } catch (DeviceLostException lost) {
                throw lost;
            } catch (RuntimeException | AssertionError e) {
                if (!Bridge.launcherOf(device).isOpen()) {
                    throw new IllegalStateException(
                            "The device " + device + " was closed while " + candidate.name() + " of " + tunable.name()
                                    + " was being tuned",
                            e);
                }
                failure = failure == null ? e : failure;
            }
        }
        return failure;
    }

    private void reject(Entrant<A> candidate, Level level, String reason) {
        rejected.put(candidate.name(), reason);
        Log.write(
                level,
                "The candidate " + candidate.name() + " of " + tunable.name() + " is not used on " + device + ": "
                        + reason);
    }
}
