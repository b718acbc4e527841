package dev.gatun.bindings;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** The CUDA driver's library. It is loaded at the first call of a method here, and stays loaded. */
public final class CudaLibrary {
    private static final Library DRIVER = CudaSearch.onThisSystem().load();

    private CudaLibrary() {}

    /** Returns why CUDA cannot be called here, or nothing if a driver for CUDA 12.0 or later is loaded. */
    public static Optional<String> problem() {
        return DRIVER instanceof Library.Missing missing ? Optional.of(missing.reason()) : Optional.empty();
    }

    /** Returns whether there is a driver and it exports {@code function}, a versioned name such as cuMemAlloc_v2. */
    public static boolean provides(String function) {
        return DRIVER instanceof Library.Loaded loaded
                && loaded.symbols().find(function).isPresent();
    }

    /**
     * Returns the address of one of the driver's functions.
     *
     * @throws UnsatisfiedLinkError with the reason, if there is no driver or it lacks the function
     */
    public static MemorySegment address(String function) {
        return DRIVER.address(function);
    }
}
