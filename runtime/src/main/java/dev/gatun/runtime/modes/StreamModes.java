package dev.gatun.runtime.modes;

import dev.gatun.compile.LaunchMode;
import dev.gatun.compile.ProcessMode;
import dev.gatun.compile.StreamMode;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The open overrides of one stream. */
public final class StreamModes {
    /** Each override is an object of its own, since two may have the same mode. */
    private final Map<Object, StreamMode> overrides = new LinkedHashMap<>();

    private volatile @Nullable StreamMode newest;

    /** Returns what ends the override, to be run once. */
    public synchronized Runnable open(StreamMode mode) {
        Object override = new Object();
        overrides.put(override, mode);
        newest = mode;
        return () -> close(override);
    }

    /** Whether a launch runs. It loads no class of the modes unless one is open. */
    public boolean executes(@Nullable ProcessScope scope) {
        return (scope == null && newest == null) || launchMode(scope) == LaunchMode.EXECUTE;
    }

    public LaunchMode launchMode(@Nullable ProcessScope scope) {
        ProcessMode process = scope == null ? ProcessMode.EXECUTE : scope.mode();
        StreamMode own = newest;
        return LaunchMode.of(process, own != null ? own : process.streamDefault());
    }

    private synchronized void close(Object override) {
        overrides.remove(override);
        StreamMode last = null;
        for (StreamMode mode : overrides.values()) {
            last = mode;
        }
        newest = last;
    }
}
