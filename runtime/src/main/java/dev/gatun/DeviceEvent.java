package dev.gatun;

import dev.gatun.runtime.launch.Cleanup;
import dev.gatun.runtime.stream.Event;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A point in the work of a {@link DeviceStream}, to wait for and to measure the device's time from.
 *
 * {@snippet :
 * try (DeviceEvent start = stream.recordEvent()) {
 *     stream.forEach(n, kernel);
 *     try (DeviceEvent end = stream.recordEvent()) {
 *         Duration time = end.since(start);
 *     }
 * }
 * }
 *
 * <p>An event is thread-safe. One that becomes unreachable is closed.
 */
public final class DeviceEvent implements AutoCloseable {
    private final Device device;
    private final Event event;
    private final Cleaner.Cleanable cleanable;

    DeviceEvent(Device device, Event event) {
        this.device = device;
        this.event = event;
        this.cleanable = Cleanup.closeWhenUnreachable(this, event);
    }

    /** {@return whether the work before this event has ended, with or without a fault} It does not wait. */
    public boolean isDone() {
        return event.isDone();
    }

    /**
     * Waits for the work before this event, and throws its fault. The fault also stays with the stream, until {@link
     * DeviceStream#sync}.
     *
     * @throws IllegalStateException if the caller is a kernel on {@code jvm}
     * @throws DeviceException if the device fails
     */
    public void await() {
        event.await();
    }

    /** {@return a future that completes when {@link #await} would return, or with what that would throw} */
    public CompletableFuture<@Nullable Void> completion() {
        return event.completion();
    }

    /**
     * Waits for both events, as {@link #await} does, and measures between them by the device's own clock.
     *
     * @param earlier an event of any stream of the same device
     * @return the time from that event to this one, which is negative if that one came later
     * @throws IllegalArgumentException if the events are of different devices
     * @throws IllegalStateException if either is closed
     */
    public Duration since(DeviceEvent earlier) {
        if (!earlier.device.equals(device)) {
            throw new IllegalArgumentException("Events of different devices have no common clock: " + device + " and "
                    + earlier.device + ". Each Device.open gives a device of its own.");
        }
        try {
            return Duration.ofNanos(event.nanosSince(earlier.event));
        } finally {
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(earlier);
        }
    }

    /** Gives back what the device keeps for this event. It can still be asked whether it is done, and be awaited. */
    @Override
    public void close() {
        cleanable.clean();
    }

    Event event() {
        return event;
    }
}
