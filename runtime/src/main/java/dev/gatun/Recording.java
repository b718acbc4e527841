package dev.gatun;

import dev.gatun.runtime.launch.Cleanup;
import dev.gatun.runtime.stream.Script;
import java.lang.ref.Cleaner;

/**
 * Launches, copies and fills that {@link Device#record} has noted, for {@link DeviceStream#replay}. On CUDA a replay is
 * one launch of a graph, which costs far less than its kernels would one by one.
 *
 * <p>Captured numbers are as they were when they were recorded; pass what changes between replays in a device array. The
 * recording keeps the memory of its arrays, even of those that are closed, until it is closed itself or unreachable. It is
 * thread-safe, and several streams may replay it.
 */
public final class Recording implements AutoCloseable {
    private final Device device;
    private final Script script;
    private final Cleaner.Cleanable cleanable;

    Recording(Device device, Script script) {
        this.device = device;
        this.script = script;
        this.cleanable = Cleanup.closeWhenUnreachable(this, script);
    }

    /** {@return the device whose streams can replay this} */
    public Device device() {
        return device;
    }

    /** {@return how many launches, copies and fills it has} */
    public int size() {
        return script.size();
    }

    /** Lets go of its arrays and code, once the replays that are queued have run. Closing it again does nothing. */
    @Override
    public void close() {
        cleanable.clean();
    }

    Script script() {
        return script;
    }
}
