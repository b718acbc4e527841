package dev.gatun.runtime.gpu;

import dev.gatun.runtime.launch.Cleanup;
import dev.gatun.runtime.launch.Inventory;
import dev.gatun.runtime.launch.Resource;
import java.lang.ref.Cleaner;

/** A foreign module as its device and queued work hold it. It is closed when its owner is unreachable. */
public final class LoadedModule extends Resource {
    private final Inventory device;
    private final String name;
    private final Runnable unload;
    private final Cleaner.Cleanable cleanable;

    /** {@code unload} must not refer to the owner. */
    public LoadedModule(Object owner, Gpu gpu, String origin, Runnable unload) {
        this.unload = unload;
        device = gpu.inventory();
        name = origin + " on " + gpu.device();
        device.add(this);
        cleanable = Cleanup.closeWhenUnreachable(owner, this);
    }

    /** Begins a use, which the caller ends. */
    public Resource use() {
        if (!tryUse()) {
            throw new IllegalStateException("The module " + name + " is closed");
        }
        return this;
    }

    /** Does not wait: the module is unloaded after the work that uses it. */
    public void closeLater() {
        cleanable.clean();
        device.onDeferredClose();
    }

    @Override
    protected void dispose() {
        try {
            unload.run();
        } finally {
            device.remove(this);
        }
    }
}
