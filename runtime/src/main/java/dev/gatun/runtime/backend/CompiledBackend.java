package dev.gatun.runtime.backend;

import dev.gatun.jit.Variant;
import org.jspecify.annotations.Nullable;

/** A device that runs code made from the IR. */
public non-sealed interface CompiledBackend extends Backend {
    /** All that decides this device's code beside the IR and Gatun's build, in words, or null if its code is never stored. */
    @Nullable
    String target();

    /** Returns the <em>artifact</em>: the code as bytes, which any device with the same target can load. */
    byte[] compile(Variant variant);

    Code load(byte[] artifact);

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
