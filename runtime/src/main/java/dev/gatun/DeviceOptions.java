package dev.gatun;

import dev.gatun.runtime.lanes.LaneSettings;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;

/**
 * Immutable settings for opening a device.
 *
 * <p>The devices {@code cpu} and {@code jvm} spread a launch over <em>lanes</em>. The first lane is the thread that
 * launches. The others are threads of the device, which start when there is work and end after two idle seconds. A GPU
 * has no lanes and ignores these settings.
 *
 * {@snippet :
 * DeviceOptions options = DeviceOptions.defaults().withLanes(4).withThreadFactory(Thread.ofPlatform().daemon().factory());
 * try (Device device = Device.open("cpu", options)) {
 *     device.forEach(n, i -> y[i] += a * x[i]);
 * }
 * }
 */
public final class DeviceOptions {
    /** More than any machine has processors, and few enough that a launch can look at each. */
    private static final int MAX_LANES = 4096;

    private final LaneSettings lanes;

    private DeviceOptions(LaneSettings lanes) {
        this.lanes = lanes;
    }

    /** {@return one lane for each available processor, on virtual threads} */
    public static DeviceOptions defaults() {
        return new DeviceOptions(new LaneSettings(Runtime.getRuntime().availableProcessors(), null));
    }

    /**
     * {@return these options with another number of lanes}
     *
     * @param count the most threads that work on one launch, its caller included; with 1 the device starts no thread
     * @throws IllegalArgumentException if the count is not between 1 and 4096
     */
    public DeviceOptions withLanes(int count) {
        if (count < 1 || count > MAX_LANES) {
            throw new IllegalArgumentException("The number of lanes must be from 1 to " + MAX_LANES + ", not " + count);
        }
        return new DeviceOptions(new LaneSettings(count, lanes.factory()));
    }

    /**
     * {@return these options with another source of threads for the lanes}
     *
     * @param factory makes unstarted threads; if it throws or returns null, launches go on with fewer lanes
     */
    public DeviceOptions withThreadFactory(ThreadFactory factory) {
        return new DeviceOptions(new LaneSettings(lanes.count(), Objects.requireNonNull(factory, "factory")));
    }

    LaneSettings lanes() {
        return lanes;
    }
}
