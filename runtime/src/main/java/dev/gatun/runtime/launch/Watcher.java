package dev.gatun.runtime.launch;

import dev.gatun.jit.Kernel;
import dev.gatun.jit.Variant;
import org.jspecify.annotations.Nullable;

/** Is shown the code that launches would run on another kind of device, before they run on their own. */
public interface Watcher {
    /** The code for one launch. */
    record Plan(Kernel kernel, Variant variant) {}

    /** The public object of the only device to watch, or null for all. */
    @Nullable
    Object device();

    /** The subgroup size of the kind of device that the code is for. */
    int subgroupSize();

    boolean hasTensorCores();

    /** Called on the launching thread. What it throws ends the launch. */
    void see(Plan plan);
}
