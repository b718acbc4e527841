package dev.gatun.runtime.launch;

import dev.gatun.jit.Variant;
import dev.gatun.runtime.backend.Code;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One variant of a kernel, with its code on each device that has built it. Its IR is made only if something needs that. */
final class Specialisation {
    private final Shape shape;
    private final BitSet assumed;
    private final AtomicReference<@Nullable Variant> variant = new AtomicReference<>();
    private volatile LoadedCode[] loaded = {};

    Specialisation(Shape shape, BitSet assumed) {
        this.shape = shape;
        this.assumed = assumed;
    }

    Shape shape() {
        return shape;
    }

    /** The objects are those of any launch of the shape. */
    Variant variant(@Nullable Object[] objects) {
        if (variant.get() == null) {
            variant.compareAndSet(null, shape.kernel().specialise(assumed, objects));
        }
        return Objects.requireNonNull(variant.get());
    }

    /** The checks that this variant lacks. The caller must not change the set. */
    BitSet assumed() {
        return assumed;
    }

    /** Whether the code is right for a launch with these proven checks. */
    boolean runsWith(BitSet proven) {
        for (int k = assumed.nextSetBit(0); k >= 0; k = assumed.nextSetBit(k + 1)) {
            if (!proven.get(k)) {
                return false;
            }
        }
        return true;
    }

    /** Returns the device's code with a use begun, or null if it has none. */
    @Nullable
    LoadedCode tryUse(Inventory device) {
        for (LoadedCode code : loaded) {
            if (code.isOn(device) && code.tryUse()) {
                return code;
            }
        }
        return null;
    }

    boolean isOn(Inventory device) {
        for (LoadedCode code : loaded) {
            if (code.isOn(device) && !code.isClosed()) {
                return true;
            }
        }
        return false;
    }

    void add(Inventory device, Code code, Variant layout) {
        LoadedCode added = LoadedCode.of(this, device, code, layout);
        synchronized (this) {
            List<LoadedCode> open = new ArrayList<>(List.of(added));
            for (LoadedCode other : loaded) {
                if (!other.isClosed()) {
                    open.add(other);
                }
            }
            loaded = open.toArray(new LoadedCode[0]);
        }
    }

    /** Releases the code on every device, each as soon as it is not running. */
    void unload() {
        for (LoadedCode code : loaded) {
            code.close();
        }
    }
}
