package dev.gatun.bindings;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The Level Zero loader, which finds the drivers. It is loaded at the first call of a method here, and stays loaded. */
public final class ZeLibrary {
    private static final Library LOADER = load(System.getProperty("os.name"));

    private ZeLibrary() {}

    /** Returns why Level Zero cannot be called here, or nothing if its loader is loaded. That may still find no driver. */
    public static Optional<String> problem() {
        return LOADER instanceof Library.Missing missing ? Optional.of(missing.reason()) : Optional.empty();
    }

    /** Returns whether there is a loader and it exports {@code function}. */
    public static boolean provides(String function) {
        return LOADER instanceof Library.Loaded loaded
                && loaded.symbols().find(function).isPresent();
    }

    /**
     * Returns the address of one of the loader's functions.
     *
     * @throws UnsatisfiedLinkError with the reason, if there is no loader or it lacks the function
     */
    public static MemorySegment address(String function) {
        return LOADER.address(function);
    }

    static Library load(String system) {
        if (ValueLayout.ADDRESS.byteSize() != Long.BYTES) {
            return new Library.Missing("Level Zero needs a 64-bit JVM");
        }
        if (!system.startsWith("Linux") && !system.startsWith("Windows")) {
            return new Library.Missing("there is no Level Zero for " + system);
        }
        String file = system.startsWith("Linux") ? "libze_loader.so.1" : "ze_loader.dll";
        return Library.load(
                file,
                List.of(Path.of("/usr/local/lib"), Path.of("/run/opengl-driver/lib")),
                "no Level Zero loader is installed (" + file + " was not found)");
    }
}
