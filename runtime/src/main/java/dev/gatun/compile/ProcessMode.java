package dev.gatun.compile;

import dev.gatun.runtime.modes.ProcessScope;

/**
 * What the whole process does with launches. It is {@link #EXECUTE} unless {@link StatisticsCollector#open} has set another.
 * No file or variable can set it, since a forgotten one would turn launches into no-ops.
 */
public enum ProcessMode {
    /** Streams execute their launches. A tuner that has no pick measures. */
    EXECUTE,
    /** Streams discard their launches, and queue the kernels. A tuner that has no pick queues its candidates' kernels. */
    COMPILE_ONLY,
    /** Streams discard their launches, and compile and load the kernels. A tuner that has no pick measures. */
    COMPILE_AND_AUTOTUNE;

    /** {@return the mode of this moment} */
    public static ProcessMode current() {
        ProcessScope scope = ProcessScope.current();
        return scope == null ? EXECUTE : scope.mode();
    }

    /** {@return what a stream without an override does in this mode} */
    public StreamMode streamDefault() {
        return this == EXECUTE ? StreamMode.EXECUTE : StreamMode.DISCARD;
    }
}
