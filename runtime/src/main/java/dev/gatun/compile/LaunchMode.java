package dev.gatun.compile;

import dev.gatun.LaunchTarget;
import dev.gatun.runtime.launch.Bridge;
import dev.gatun.runtime.modes.ProcessScope;
import dev.gatun.runtime.modes.StreamModes;
import java.util.Objects;

/** What becomes of one launch. It is decided on the thread that issues the launch, when it does. */
public enum LaunchMode {
    /** The kernel runs. */
    EXECUTE,
    /** The kernel is put in its device's {@link CompileQueue}, and does not run. */
    QUEUE,
    /** All that a first launch does is done (lift, compile, load, store), but the kernel does not run. */
    COMPILE;

    /**
     * {@return the mode of a launch under these two}
     *
     * @param process the process's mode
     * @param stream the stream's mode
     */
    public static LaunchMode of(ProcessMode process, StreamMode stream) {
        if (Objects.requireNonNull(stream, "stream") == StreamMode.EXECUTE) {
            return EXECUTE;
        }
        return process == ProcessMode.COMPILE_AND_AUTOTUNE ? COMPILE : QUEUE;
    }

    /**
     * {@return the mode that a launch would have now} Code that reads a kernel's result on the host can ask, since the result
     * of a discarded launch is unspecified.
     *
     * @param target a device or a stream
     */
    public static LaunchMode of(LaunchTarget target) {
        StreamModes modes = Bridge.modesOf(target);
        return modes == null ? EXECUTE : modes.launchMode(ProcessScope.current());
    }
}
