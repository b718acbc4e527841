package dev.gatun.runtime.backend;

import dev.gatun.jit.Variant;

/** A device that runs code made from the IR. */
public non-sealed interface CompiledBackend extends Backend {
    Code load(Variant variant);

    /** Takes a channel for the caller's sole use, waiting if the device has only so many. */
    Channel channel();

    /** How many native segments a launch may pass to its code in place, the Java arrays among them. */
    default int segmentLimit() {
        return 0;
    }

    /** How many uses of Java arrays a launch may make in place, given the compiler's bound on the cost of an item. */
    default int inPlaceLimit(long itemCost) {
        return 0;
    }
}
