package dev.gatun.compile;

import dev.gatun.Device;
import dev.gatun.runtime.launch.Bridge;
import java.lang.ref.Reference;
import java.util.Objects;

/**
 * The kernels that discarded launches have left for one device, each once. They are compiled as one parallel batch when the
 * device next loads a kernel, before a tuner measures, or on request. Syncing a stream or closing the device compiles nothing.
 */
public final class CompileQueue {
    private final Device device;

    private CompileQueue(Device device) {
        this.device = device;
    }

    /**
     * {@return a device's queue}
     *
     * @param device the device
     */
    public static CompileQueue of(Device device) {
        return new CompileQueue(Objects.requireNonNull(device, "device"));
    }

    /** {@return how many kernels wait} */
    public int size() {
        return Bridge.launcherOf(device).builds().queued();
    }

    /**
     * Compiles and loads the kernels that wait, on all cores. One that fails is thrown by its next launch, and not here.
     *
     * @throws IllegalStateException if the device is closed
     */
    public void compile() {
        try {
            Bridge.launcherOf(device).compileQueued();
        } finally {
            Reference.reachabilityFence(device);
        }
    }
}
