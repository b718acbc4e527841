package dev.gatun.runtime.threads;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;

/** The logger {@code dev.gatun}. Finding a logger takes tens of milliseconds, so that waits for the first message. */
public final class Log {
    private static final Logger LOGGER = System.getLogger("dev.gatun");

    private Log() {}

    public static void write(Level level, String message) {
        LOGGER.log(level, message);
    }

    public static void write(Level level, String message, Throwable cause) {
        LOGGER.log(level, message, cause);
    }
}
