package dev.gatun.compile;

import dev.gatun.LaunchTarget;
import dev.gatun.runtime.launch.Bridge;
import dev.gatun.runtime.modes.StreamModes;

/** Whether one stream runs its launches. Copies and fills run either way. */
public enum StreamMode {
    /** Launches run. */
    EXECUTE,
    /** Launches, and replays of recordings, do not run. The {@link ProcessMode} says what becomes of their kernels. */
    DISCARD;

    /**
     * Gives one stream this mode, whatever the process's is, until the override is closed. Of several that are open the
     * newest decides, and they may close in any order.
     *
     * @param target a stream; or a device, which stands for its default stream, whose mode its blocking calls take
     * @return the override
     * @throws IllegalArgumentException if the target is a stream that makes a recording
     */
    public ModeOverride open(LaunchTarget target) {
        StreamModes modes = Bridge.modesOf(target);
        if (modes == null) {
            throw new IllegalArgumentException("A stream that makes a recording has no mode: it runs nothing");
        }
        return new ModeOverride(modes.open(this));
    }
}
