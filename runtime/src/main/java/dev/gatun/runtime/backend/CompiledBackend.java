package dev.gatun.runtime.backend;

import dev.gatun.jit.Variant;

/** A device that runs code made from the IR. */
public non-sealed interface CompiledBackend extends Backend {
    Code load(Variant variant);

    /** Takes a channel for the caller's sole use, waiting if the device has only so many. */
    Channel channel();

    /** Whether the device's memory is the host's, so that having to copy a Java array is worth a line in the log. */
    default boolean sharesHostMemory() {
        return false;
    }

    /** How many uses of Java arrays a launch may make in place, given the compiler's bound on the cost of an item. */
    default int inPlaceLimit(long itemCost) {
        return 0;
    }
}
