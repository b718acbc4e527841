package dev.gatun;

import dev.gatun.runtime.lanes.LaneSettings;
import dev.gatun.x86.Isa;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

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

    private final @Nullable InstructionSet instructionSet;

    private DeviceOptions(LaneSettings lanes, @Nullable InstructionSet instructionSet) {
        this.instructionSet = instructionSet;
        this.lanes = lanes;
    }

    /** {@return one lane for each available processor, on virtual threads} */
    public static DeviceOptions defaults() {
        return new DeviceOptions(new LaneSettings(Runtime.getRuntime().availableProcessors(), null), null);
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
        return new DeviceOptions(new LaneSettings(count, lanes.factory()), instructionSet);
    }

    /**
     * {@return these options with another source of threads for the lanes}
     *
     * @param factory makes unstarted threads; if it throws or returns null, launches go on with fewer lanes
     */
    public DeviceOptions withThreadFactory(ThreadFactory factory) {
        return new DeviceOptions(
                new LaneSettings(lanes.count(), Objects.requireNonNull(factory, "factory")), instructionSet);
    }

    /**
     * {@return these options with the instruction set that {@code cpu} must use}
     *
     * <p>Without this option, {@code cpu} uses the one that the environment variable {@code GATUN_CPU} names, as {@code
     * avx2} or {@code avx512}, or else the widest that the machine has. Any other value of the variable is an {@link
     * IllegalArgumentException} when {@code cpu} is opened or listed. On a machine without the chosen set, {@code cpu} is
     * not available. Other devices ignore the choice.
     *
     * @param set the instructions to compile kernels to
     */
    public DeviceOptions withInstructionSet(InstructionSet set) {
        return new DeviceOptions(lanes, Objects.requireNonNull(set, "set"));
    }

    @Nullable
    Isa isa() {
        return instructionSet == null ? null : instructionSet.isa();
    }

    LaneSettings lanes() {
        return lanes;
    }
}
