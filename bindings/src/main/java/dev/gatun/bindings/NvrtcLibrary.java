package dev.gatun.bindings;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * The library of NVRTC 12 or 13, which comes with the CUDA toolkit and not with the driver. It is loaded at the first call
 * of a method here, and stays loaded.
 *
 * <p>If the environment variable {@code GATUN_NVRTC} names the library or its folder, nothing else is tried. Otherwise it
 * is looked for under {@code CUDA_HOME}, {@code CUDA_PATH} and {@code CONDA_PREFIX}, by the system's own search, and under
 * {@code /usr/local/cuda} and {@code /opt/cuda}. Version 13 comes first, unless the driver is older than that.
 */
public final class NvrtcLibrary {
    private static final Library COMPILER = NvrtcSearch.onThisSystem().load();

    private NvrtcLibrary() {}

    /** Returns why NVRTC cannot be called here, or nothing if it is loaded. */
    public static Optional<String> problem() {
        return COMPILER instanceof Library.Missing missing ? Optional.of(missing.reason()) : Optional.empty();
    }

    /** Returns whether NVRTC is loaded and exports {@code function}. */
    public static boolean provides(String function) {
        return COMPILER instanceof Library.Loaded loaded
                && loaded.symbols().find(function).isPresent();
    }

    /**
     * Returns the address of one of NVRTC's functions.
     *
     * @throws UnsatisfiedLinkError with the reason, if there is no library or it lacks the function
     */
    public static MemorySegment address(String function) {
        return COMPILER.address(function);
    }
}
