package dev.gatun.runtime.launch;

import dev.gatun.runtime.modes.StreamModes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The way from the public objects of {@code dev.gatun} to their insides, for the other exported packages. */
public final class Bridge {
    private static volatile @Nullable ApiTypes types;

    private Bridge() {}

    /** Called before the first device exists. */
    public static void install(ApiTypes api) {
        types = api;
    }

    public static Launcher launcherOf(Object device) {
        return types(device).launcherOf(device);
    }

    /** The modes of a device or a stream, or null for a stream that makes a recording. */
    public static @Nullable StreamModes modesOf(Object target) {
        return types(target).modesOf(target);
    }

    /** For a caller that has a device or a stream, which it passes. */
    public static ApiTypes types(Object argument) {
        Objects.requireNonNull(argument, "the device or stream");
        return Objects.requireNonNull(types);
    }
}
