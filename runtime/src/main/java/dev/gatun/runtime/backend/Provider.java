package dev.gatun.runtime.backend;

import dev.gatun.jit.ir.Function;
import dev.gatun.runtime.lanes.LaneSettings;
import java.util.Optional;

/** Finds and opens the devices of one back end. Making a provider probes nothing. */
public interface Provider {
    /** The back end's name, such as {@code cuda}. */
    String name();

    /** Why this machine has no such device, or empty if it has. The methods that take an ordinal need it empty. */
    Optional<String> problem();

    /** Whether a device's name ends in its ordinal. */
    default boolean isNumbered() {
        return false;
    }

    default int count() {
        return 1;
    }

    default String deviceName(int ordinal) {
        return isNumbered() ? name() + ":" + ordinal : name();
    }

    String description(int ordinal);

    Backend open(int ordinal, LaneSettings lanes);

    /**
     * Announces, before {@link #problem}, that a device is about to be opened, and returns quickly.
     *
     * @return whether there is a driver whose start takes long enough to warm the compiler meanwhile
     */
    default boolean expectOpen() {
        return false;
    }

    /** Translates a function for this back end and drops the result, without the driver. */
    default void warmEmitter(Function function) {}
}
