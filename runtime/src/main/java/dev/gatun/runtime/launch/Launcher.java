package dev.gatun.runtime.launch;

import dev.gatun.KernelCompileException;
import dev.gatun.compile.CompileFailure;
import dev.gatun.compile.LaunchMode;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Space;
import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.CompiledBackend;
import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.backend.InitialiserCheck;
import dev.gatun.runtime.backend.JavaBackend;
import dev.gatun.runtime.backend.KernelScope;
import dev.gatun.runtime.modes.ProcessScope;
import dev.gatun.runtime.modes.StreamModes;
import dev.gatun.runtime.modes.Tallies;
import dev.gatun.runtime.store.Store;
import dev.gatun.runtime.stream.Script;
import dev.gatun.runtime.stream.Stream;
import dev.gatun.runtime.threads.Log;
import dev.gatun.runtime.trace.Trace;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The state of one open device, and the way into its back end. Each launch and allocation holds a use, so closing takes
 * effect after the last of them.
 */
public final class Launcher extends Resource {

    /** The bits of a launch's options. */
    public static final int FAST_MATH = 1;

    public static final int UNCHECKED_INDEXING = 2;

    /** For a kernel that stands for a copy, a fill or the host's own access, which run in every mode. */
    public static final int NEVER_DISCARDED = 4;

    private final Backend backend;
    private final ApiTypes types;
    private final Inventory inventory;
    private final Settings settings;

    private final Allocator allocator;
    private final QueuedCopies copies;
    private final Builds builds;

    /** Those of the default stream, which blocking calls share. */
    private final StreamModes modes = new StreamModes();

    private final Runnable compileIfOpen = new CompileIfOpen();
    private final List<Runnable> onClose = new CopyOnWriteArrayList<>();

    /** The pool keeps up to {@code cacheBytes} of closed arrays. */
    public Launcher(Backend backend, ApiTypes types, long cacheBytes, Store store) {
        this.backend = backend;
        this.types = types;
        this.inventory = new Inventory(backend, cacheBytes);
        this.copies = new QueuedCopies(inventory);
        this.allocator = new Allocator(this, backend, inventory);
        this.settings = new Settings(backend.subgroupSize(), backend.hasTensorCores());
        this.builds = new Builds(inventory, store);
    }

    public Builds builds() {
        return builds;
    }

    public StreamModes modes() {
        return modes;
    }

    /** Compiles and loads the queued kernels as one batch. */
    public void compileQueued() {
        beginUse();
        try {
            builds.runQueued();
        } finally {
            endUse();
        }
    }

    /** Has an action, which must not throw, run when the device has closed. */
    public void onClose(Runnable action) {
        beginUse();
        onClose.add(action);
        endUse();
    }

    private final class CompileIfOpen implements Runnable {
        @Override
        public void run() {
            if (tryUse()) {
                try {
                    builds.runQueued();
                } finally {
                    endUse();
                }
            }
        }
    }

    public QueuedCopies copies() {
        return copies;
    }

    public Allocator allocator() {
        return allocator;
    }

    /** Runs a kernel and waits. The extents are not negative, their product fits a long, and unused ones are 1. */
    public void forEach(
            @Nullable Sink sink, Object body, Space space, long width, long height, long depth, int options) {
        beginUse();
        try {
            run(sink, body, options, settings.of(space, 1, 1, 1, options), width, height, depth);
        } finally {
            endUse();
        }
    }

    /** Runs a kernel over groups whose size is within the limit, and waits. */
    public void launch(@Nullable Sink sink, Object body, Groups groups, int options) {
        beginUse();
        try {
            Setting setting = settings.of(Space.GRID, groups.sizeX(), groups.sizeY(), groups.sizeZ(), options);
            run(
                    sink,
                    body,
                    options,
                    setting,
                    groups.size() == 0 ? 0 : groups.countX(),
                    groups.countY(),
                    groups.countZ());
        } finally {
            endUse();
        }
    }

    public Stream newStream(boolean isDefault) {
        beginUse();
        try {
            Stream stream = new Stream(inventory, backend.newQueue(), isDefault ? modes : new StreamModes());
            inventory.add(stream);
            return stream;
        } finally {
            endUse();
        }
    }

    public Script newScript() {
        beginUse();
        try {
            Script script = new Script(inventory);
            inventory.add(script);
            return script;
        } finally {
            endUse();
        }
    }

    public Backend backend() {
        return backend;
    }

    public Inventory inventory() {
        return inventory;
    }

    public boolean isOpen() {
        return !isClosed();
    }

    /** After {@link #close}, waits until the launches have ended and everything is freed. */
    public void awaitDisposal() {
        if (!KernelScope.isInside()) {
            inventory.awaitBackendClosed();
        }
    }

    @Override
    protected void dispose() {
        builds.abandon();
        onClose.forEach(Runnable::run);
        inventory.closeAll();
    }

    /** Throws if the device is closed. */
    public void beginUse() {
        if (!tryUse()) {
            throw new IllegalStateException("The device " + backend.name() + " is closed");
        }
    }

    /** Without a sink, it runs the kernel and waits. In a grid, the extents count groups. */
    private void run(
            @Nullable Sink sink, Object body, int options, Setting setting, long width, long height, long depth) {
        if (width == 0 || height == 0 || depth == 0) {
            if (sink != null) {
                sink.discard(sink.begin());
            }
            return;
        }
        for (Watcher watcher : Watchers.all()) {
            show(watcher, body, setting, width, height, depth);
        }
        ProcessScope scope = ProcessScope.current();
        StreamModes own = sink == null ? modes : sink.modes();
        if (own != null && !own.executes(scope) && (options & NEVER_DISCARDED) == 0) {
            if (sink != null) {
                sink.discard(sink.begin());
            }
            discard(body, setting, ProcessScope.talliesOf(scope), own.launchMode(scope), width, height, depth);
            return;
        }
        Trace.Launch event = Trace.launch();
        try {
            dispatch(sink, body, setting, ProcessScope.talliesOf(scope), width, height, depth);
        } finally {
            if (event != null) {
                event.finish(
                        backend.name(),
                        KernelCache.nameOf(body),
                        itemsOf(setting, width * height * depth),
                        setting.space() == Space.GRID ? setting.items() : 0,
                        sink == null ? Trace.Mode.BLOCKING : sink.mode());
            }
        }
    }

    /** A grid may have more items than a long can count. */
    private static long itemsOf(Setting setting, long groups) {
        return groups > Long.MAX_VALUE / setting.items() ? Long.MAX_VALUE : groups * setting.items();
    }

    /** Misuse is thrown as ever, and a kernel that cannot be compiled is only counted. Plain Java has nothing to compile. */
    private void discard(
            Object body, Setting setting, Tallies tallies, LaunchMode mode, long width, long height, long depth) {
        if (!(backend instanceof CompiledBackend compiled)) {
            return;
        }
        Frame frame;
        try {
            frame = frameFor(body, setting);
        } catch (KernelCompileException refused) {
            if (tallies.list(new CompileFailure(KernelCache.nameOf(body), backend.name(), refused))) {
                tallies.register(Tallies.Count.KERNEL_REGISTERED).settle(Tallies.Count.KERNEL_FAILED);
            }
            return;
        }
        try {
            tallies.noteQueue(compileIfOpen);
            frame.claimArrays(inventory, types);
            frame.discard(compiled, builds, tallies, mode == LaunchMode.COMPILE, width, height, depth);
        } finally {
            frame.release();
        }
    }

    private void dispatch(
            @Nullable Sink sink, Object body, Setting setting, Tallies tallies, long width, long height, long depth) {
        if (sink != null) {
            Order order = sink.begin();
            try {
                fill(order, body, setting, tallies, width, height, depth);
            } catch (Throwable thrown) {
                sink.discard(order);
                throw thrown;
            }
            sink.submit(order);
        } else if (backend instanceof CompiledBackend compiled) {
            runCompiled(compiled, body, setting, tallies, width, height, depth);
        } else {
            runAsJava((JavaBackend) backend, body, setting, width, height, depth);
        }
    }

    private void fill(Order order, Object body, Setting setting, Tallies tallies, long width, long height, long depth) {
        Frame frame = backend instanceof CompiledBackend ? frameFor(body, setting, tallies) : tryLift(body, setting);
        InitialiserCheck initialisers = frame == null ? new InitialiserCheck() : frame.initialisers();
        if (frame == null) {
            CapturedValues.claim(body, order.claims(), inventory, types);
            if (order.claims().usesHostMemory()) {
                throw Frame.notOnAStream("a Java array or a segment that it captures");
            }
            order.watch(inventory);
        } else {
            try {
                frame.claimDeviceArrays(order, inventory, types);
                if (backend instanceof CompiledBackend compiled) {
                    frame.fill(order, compiled, builds, tallies, width, height, depth);
                }
            } finally {
                frame.release();
            }
        }
        if (backend instanceof JavaBackend java) {
            Runnable run = () -> java.run(body, setting, types, width, height, depth, initialisers);
            order.step().setJava(run, !initialisers.allowsOtherThreads());
        }
    }

    private Frame frameFor(Object body, Setting setting) {
        KernelCache cache = KernelCache.of(body);
        Frame frame = cache.find(body, setting);
        return frame != null ? frame : cache.lift(body, setting, types.language(setting.space()), builds.store());
    }

    /** For a launch that is to run, whose refusal counts each time. */
    private Frame frameFor(Object body, Setting setting, Tallies tallies) {
        try {
            return frameFor(body, setting);
        } catch (KernelCompileException refused) {
            tallies.list(new CompileFailure(KernelCache.nameOf(body), backend.name(), refused));
            tallies.register(Tallies.Count.KERNEL_REGISTERED).settle(Tallies.Count.KERNEL_FAILED);
            throw refused;
        }
    }

    private void runCompiled(
            CompiledBackend compiled,
            Object body,
            Setting setting,
            Tallies tallies,
            long width,
            long height,
            long depth) {
        Frame frame = frameFor(body, setting, tallies);
        try {
            frame.claimArrays(inventory, types);
            frame.run(compiled, builds, tallies, width, height, depth);
        } finally {
            frame.release();
        }
    }

    private void show(Watcher watcher, Object body, Setting own, long width, long height, long depth) {
        Object watched = watcher.device();
        if (watched != null && !equals(types.launcherOf(watched))) {
            return;
        }
        Frame frame = frameFor(body, own.withSubgroups(watcher.subgroupSize(), watcher.hasTensorCores()));
        Watcher.Plan plan;
        try {
            frame.claimArrays(inventory, types);
            plan = frame.plan(width, height, depth);
        } finally {
            frame.release();
        }
        watcher.see(plan);
    }

    /** The body is lifted only to learn its arrays, so that misuse, lifetimes and turns are as on other devices. */
    private void runAsJava(JavaBackend java, Object body, Setting setting, long width, long height, long depth) {
        Frame frame = tryLift(body, setting);
        if (frame != null) {
            try {
                frame.claimArrays(inventory, types);
                frame.runAsJava(java, body, types, width, height, depth);
            } finally {
                frame.release();
            }
            return;
        }
        Claims claims = new Claims();
        try {
            CapturedValues.claim(body, claims, inventory, types);
            inventory.watch(claims);
            claims.awaitTurn();
            // Nothing says which code this body reaches, so no earlier launch vouches for it.
            java.run(body, setting, types, width, height, depth, claims.threads(new InitialiserCheck()));
        } finally {
            inventory.unwatch(claims);
            claims.release();
        }
    }

    private @Nullable Frame tryLift(Object body, Setting setting) {
        KernelCache cache = KernelCache.of(body);
        try {
            Frame frame = cache.find(body, setting);
            return frame != null || cache.isUnliftable() ? frame : frameFor(body, setting);
        } catch (KernelCompileException refused) {
            cache.markUnliftable();
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            cache.markUnliftable();
            Log.write(Level.DEBUG, "Cannot tell which arrays " + body.getClass().getName() + " uses", e);
        }
        return null;
    }
}
