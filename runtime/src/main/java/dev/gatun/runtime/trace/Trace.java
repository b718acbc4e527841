package dev.gatun.runtime.trace;

import java.util.Optional;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * Begins events for the JDK Flight Recorder. Each method returns null unless a recording wants its event. Until the recorder
 * has started, that costs one read, and no event class is loaded.
 */
public final class Trace {
    private static final boolean HAS_RECORDER = hasRecorder();

    /** Whether the thread whose time an event has also waited for the work. */
    public enum Mode {
        BLOCKING,
        QUEUED,
        /** Put in a recording, and not run. */
        RECORDED
    }

    /** The ends of a copy. */
    public enum Direction {
        TO_DEVICE,
        FROM_DEVICE,
        BETWEEN_ARRAYS;

        /** For a copy whose other end is the host's memory. */
        public static Direction of(boolean toDevice) {
            return toDevice ? TO_DEVICE : FROM_DEVICE;
        }
    }

    /** A step of compiling that has begun. */
    public interface Compile {
        /** The device is null for a step whose result all devices share. */
        void finish(@Nullable String device, String kernel, String step);
    }

    /** A launch that has begun. */
    public interface Launch {
        /** The group size is 0 for a launch without groups. */
        void finish(String device, String kernel, long items, int groupSize, Mode mode);
    }

    /** A copy that has begun. */
    public interface Copy {
        void finish(String device, Direction direction, long bytes, Mode mode);
    }

    private Trace() {}

    public static @Nullable Compile compile() {
        return isOn() ? CompileEvent.start() : null;
    }

    public static @Nullable Launch launch() {
        return isOn() ? LaunchEvent.start() : null;
    }

    public static @Nullable Copy copy() {
        return isOn() ? CopyEvent.start() : null;
    }

    private static boolean isOn() {
        return HAS_RECORDER && FlightRecorder.isInitialized();
    }

    private static boolean hasRecorder() {
        Optional<Module> recorder = ModuleLayer.boot().findModule("jdk.jfr");
        return recorder.isPresent() && Trace.class.getModule().canRead(recorder.get());
    }
}
