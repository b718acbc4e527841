package dev.gatun.runtime.launch;

import dev.gatun.jit.Variant;
import dev.gatun.runtime.backend.Code;
import java.lang.ref.Cleaner;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Specialisation} loaded on one device. It is closed by whichever comes first: the device closes, the cache
 * evicts the shape, or the specialisation becomes unreachable because its classes were unloaded.
 *
 * <p>The device holds this object, so it does not refer to the specialisation. The cache holds it too, so disposal
 * makes it forget the device.
 */
final class LoadedCode extends Resource {
    private final Variant variant;
    private @Nullable Inventory device;
    private @Nullable Code code;
    private volatile Cleaner.@Nullable Cleanable cleanable;
    private boolean hasCopied;

    private LoadedCode(Inventory device, Code code, Variant variant) {
        this.variant = variant;
        this.device = device;
        this.code = code;
    }

    /** The caller has a use of the device. The variant has no IR. */
    static LoadedCode of(Specialisation owner, Inventory device, Code code, Variant variant) {
        LoadedCode loaded = new LoadedCode(device, code, variant);
        device.add(loaded);
        loaded.cleanable = Cleanup.closeWhenUnreachable(owner, loaded);
        return loaded;
    }

    /** Says how to fill the code's parameter block. */
    Variant variant() {
        return variant;
    }

    boolean isOn(Inventory other) {
        return other.equals(device);
    }

    /** Needs a use. */
    Code code() {
        return Objects.requireNonNull(code);
    }

    /** True once, or a few times in a race: the log should not repeat itself at every launch. */
    boolean isFirstToCopy() {
        if (hasCopied) {
            return false;
        }
        hasCopied = true;
        return true;
    }

    @Override
    protected void dispose() {
        Inventory inventory = Objects.requireNonNull(device);
        try {
            code().release();
        } finally {
            code = null;
            device = null;
            Objects.requireNonNull(cleanable).clean();
            inventory.remove(this);
        }
    }
}
