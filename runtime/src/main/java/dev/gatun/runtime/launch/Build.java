package dev.gatun.runtime.launch;

import dev.gatun.compile.CompileFailure;
import dev.gatun.jit.Kernel;
import dev.gatun.jit.Variant;
import dev.gatun.jit.ir.Digest;
import dev.gatun.jit.lift.Refusal;
import dev.gatun.runtime.backend.CompiledBackend;
import dev.gatun.runtime.modes.Tallies;
import dev.gatun.runtime.store.Store;
import dev.gatun.runtime.threads.Log;
import dev.gatun.runtime.trace.Trace;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One variant of a kernel on its way onto one device. Its steps come in their order here, each on one thread.
 *
 * <p>Its code is stored under the hash of the kernel's IR, so it is found again after any rebuild that leaves the IR as it
 * was. The kernel's plan, which is stored under its bytecode, leads to that hash without lifting.
 */
final class Build {
    final Specialisation specialisation;

    private final CompiledBackend backend;
    private final Store store;

    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

    /** What a restored kernel would be lifted from. */
    private @Nullable Object[] objects;

    private Tallies.Item item;
    private byte @Nullable [] key;
    private @Nullable Variant variant;
    private byte[] artifact = {};
    private boolean fromStore;
    private boolean loaded;
    private volatile @Nullable RuntimeException failure;

    Build(
            Specialisation specialisation,
            @Nullable Object[] objects,
            CompiledBackend backend,
            Store store,
            Tallies tallies) {
        this.specialisation = specialisation;
        this.objects = kernel().needsLifting() ? objects.clone() : new Object[0];
        this.backend = backend;
        this.store = store;
        item = tallies.register(Tallies.Count.KERNEL_REGISTERED);
    }

    /** Reads the code from the store, or compiles it. */
    void produce() {
        Trace.Compile event = Trace.compile();
        try {
            fromStore = read();
            if (!fromStore) {
                compile();
            }
        } catch (RuntimeException e) {
            fail(e);
        }
        if (event != null) {
            event.finish(backend.name(), kernel().name(), fromStore ? "read" : "compile");
        }
        item.settle(
                failure != null
                        ? Tallies.Count.KERNEL_FAILED
                        : fromStore ? Tallies.Count.KERNEL_LOADED : Tallies.Count.KERNEL_COMPILED);
    }

    /** Stored code that the device refuses is no error: it is compiled again. */
    void load(Inventory device) {
        while (failure == null && !loaded) {
            try {
                Trace.Compile event = Trace.compile();
                specialisation.add(device, backend.load(artifact), Objects.requireNonNull(variant));
                loaded = true;
                if (event != null) {
                    event.finish(backend.name(), kernel().name(), "load");
                }
            } catch (RuntimeException e) {
                item.afterwards(Tallies.Count.KERNEL_REFUSED);
                if (!fromStore) {
                    fail(e);
                    return;
                }
                Log.write(
                        Level.WARNING,
                        backend.name() + " refuses the stored code of " + kernel().name() + ", which is compiled again",
                        e);
                retry();
            }
        }
    }

    void store() {
        byte[] codeKey = key;
        if (!loaded || codeKey == null) {
            return;
        }
        boolean stored = !fromStore
                && store.write(
                        Store.Kind.CODE, codeKey, kernel().name(), Objects.requireNonNull(backend.target()), content());
        if (specialisation.shape().storePlan(store) || stored) {
            item.afterwards(Tallies.Count.KERNEL_STORED);
        }
    }

    /** Lets those go on that wait for it, however far it has come. */
    void end() {
        item.abandon(Tallies.Count.KERNEL_ABANDONED);
        objects = new Object[0];
        artifact = new byte[0];
        ended.complete(null);
    }

    boolean hasEnded() {
        return ended.isDone();
    }

    void awaitEnd() {
        ended.join();
    }

    @Nullable
    RuntimeException failure() {
        return failure;
    }

    private Kernel kernel() {
        return specialisation.shape().kernel();
    }

    private boolean read() {
        String target = store.equals(Store.NONE) ? null : backend.target();
        if (target == null) {
            return false;
        }
        byte[] codeKey = Digest.of(
                target.getBytes(StandardCharsets.UTF_8),
                kernel().hash(),
                specialisation.assumed().toByteArray());
        key = codeKey;
        byte[] content = store.read(Store.Kind.CODE, codeKey);
        if (content == null) {
            return false;
        }
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(content))) {
            variant = kernel().restoreVariant(specialisation.assumed(), in);
            artifact = in.readAllBytes();
            return true;
        } catch (IOException | RuntimeException e) {
            Log.write(
                    Level.WARNING,
                    "The stored code of " + kernel().name() + " cannot be read, and is compiled again",
                    e);
            return false;
        }
    }

    private void compile() {
        Variant made = specialisation.variant(objects);
        artifact = backend.compile(made);
        variant = made.withoutFunction();
    }

    private void retry() {
        item = item.tallies().register(Tallies.Count.KERNEL_REGISTERED);
        fromStore = false;
        try {
            compile();
        } catch (RuntimeException e) {
            fail(e);
        }
        item.settle(failure != null ? Tallies.Count.KERNEL_FAILED : Tallies.Count.KERNEL_COMPILED);
    }

    private void fail(RuntimeException cause) {
        RuntimeException exception = cause instanceof Refusal refusal ? KernelCache.refused(refusal) : cause;
        item.tallies().list(new CompileFailure(kernel().name(), backend.name(), exception));
        failure = exception;
    }

    private byte[] content() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            Objects.requireNonNull(variant).write(out);
            out.write(artifact);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
