package dev.gatun.runtime.launch;

import dev.gatun.jit.Variant;
import dev.gatun.jit.lift.Refusal;
import dev.gatun.runtime.backend.CompiledBackend;
import dev.gatun.runtime.trace.Trace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One variant of a kernel, with its code on each device that has run it. */
final class Specialisation {
    private final Variant variant;
    private final BitSet assumed;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile LoadedCode[] loaded = {};

    Specialisation(Variant variant, BitSet assumed) {
        this.variant = variant;
        this.assumed = assumed;
    }

    Variant variant() {
        return variant;
    }

    /** The checks that this variant lacks. The caller must not change the set. */
    BitSet assumed() {
        return assumed;
    }

    /** Returns the device's code with a use begun, loading it if need be. */
    LoadedCode beginUse(CompiledBackend backend, Inventory device) {
        LoadedCode code = tryUse(device);
        return code != null ? code : load(backend, device);
    }

    /** Releases the code on every device, each as soon as it is not running. */
    void unload() {
        for (LoadedCode code : loaded) {
            code.close();
        }
    }

    private @Nullable LoadedCode tryUse(Inventory device) {
        for (LoadedCode code : loaded) {
            if (code.isOn(device) && code.tryUse()) {
                return code;
            }
        }
        return null;
    }

    private LoadedCode load(CompiledBackend backend, Inventory device) {
        lock.lock();
        try {
            LoadedCode code = tryUse(device);
            if (code == null) {
                List<LoadedCode> open = new ArrayList<>();
                for (LoadedCode other : loaded) {
                    if (!other.isClosed()) {
                        open.add(other);
                    }
                }
                Trace.Compile event = Trace.compile();
                code = LoadedCode.inUse(this, device, backend.load(variant));
                if (event != null) {
                    event.finish(backend.name(), variant.function().name(), "load");
                }
                open.add(code);
                loaded = open.toArray(new LoadedCode[0]);
            }
            return code;
        } catch (Refusal refusal) {
            throw KernelCache.refused(refusal);
        } finally {
            lock.unlock();
        }
    }
}
