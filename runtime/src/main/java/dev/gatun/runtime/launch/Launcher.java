package dev.gatun.runtime.launch;

import dev.gatun.KernelCompileException;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Space;
import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.CompiledBackend;
import dev.gatun.runtime.backend.Groups;
import dev.gatun.runtime.backend.InitialiserCheck;
import dev.gatun.runtime.backend.JavaBackend;
import dev.gatun.runtime.backend.KernelScope;
import dev.gatun.runtime.stream.Script;
import dev.gatun.runtime.stream.Stream;
import dev.gatun.runtime.threads.Log;
import dev.gatun.runtime.trace.Trace;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/**
 * The state of one open device, and the way into its back end. Each launch and allocation holds a use, so closing takes
 * effect after the last of them.
 */
public final class Launcher extends Resource {

    /** The bits of a launch's options. */
    public static final int FAST_MATH = 1;

    public static final int UNCHECKED_INDEXING = 2;

    private final Backend backend;
    private final ApiTypes types;
    private final Inventory inventory;
    private final Settings settings;

    private final Allocator allocator;
    private final QueuedCopies copies;

    /** The pool keeps up to {@code cacheBytes} of closed arrays. */
    public Launcher(Backend backend, ApiTypes types, long cacheBytes) {
        this.backend = backend;
        this.types = types;
        this.inventory = new Inventory(backend, cacheBytes);
        this.copies = new QueuedCopies(inventory);
        this.allocator = new Allocator(this, backend, inventory);
        this.settings = new Settings(backend.subgroupSize());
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
            run(sink, body, settings.of(space, 1, 1, 1, options), width, height, depth);
        } finally {
            endUse();
        }
    }

    /** Runs a kernel over groups whose size is within the limit, and waits. */
    public void launch(@Nullable Sink sink, Object body, Groups groups, int options) {
        beginUse();
        try {
            Setting setting = settings.of(Space.GRID, groups.sizeX(), groups.sizeY(), groups.sizeZ(), options);
            run(sink, body, setting, groups.size() == 0 ? 0 : groups.countX(), groups.countY(), groups.countZ());
        } finally {
            endUse();
        }
    }

    public Stream newStream() {
        beginUse();
        try {
            Stream stream = new Stream(inventory, backend.newQueue());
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
        inventory.closeAll();
    }

    void beginUse() {
        if (!tryUse()) {
            throw new IllegalStateException("The device " + backend.name() + " is closed");
        }
    }

    /** Without a sink, it runs the kernel and waits. In a grid, the extents count groups. */
    private void run(@Nullable Sink sink, Object body, Setting setting, long width, long height, long depth) {
        if (width == 0 || height == 0 || depth == 0) {
            if (sink != null) {
                sink.discard(sink.begin());
            }
            return;
        }
        for (Watcher watcher : Watchers.all()) {
            show(watcher, body, setting, width, height, depth);
        }
        Trace.Launch event = Trace.launch();
        try {
            dispatch(sink, body, setting, width, height, depth);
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

    private void dispatch(@Nullable Sink sink, Object body, Setting setting, long width, long height, long depth) {
        if (sink != null) {
            Order order = sink.begin();
            try {
                fill(order, body, setting, width, height, depth);
            } catch (Throwable thrown) {
                sink.discard(order);
                throw thrown;
            }
            sink.submit(order);
        } else if (backend instanceof CompiledBackend compiled) {
            runCompiled(compiled, body, setting, width, height, depth);
        } else {
            runAsJava((JavaBackend) backend, body, setting, width, height, depth);
        }
    }

    private void fill(Order order, Object body, Setting setting, long width, long height, long depth) {
        Frame frame = backend instanceof CompiledBackend ? frameFor(body, setting) : tryLift(body, setting);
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
                    frame.fill(order, compiled, inventory, width, height, depth);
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
        return frame != null ? frame : cache.lift(body, setting, types);
    }

    private void runCompiled(
            CompiledBackend compiled, Object body, Setting setting, long width, long height, long depth) {
        Frame frame = frameFor(body, setting);
        try {
            frame.claimArrays(inventory, types);
            frame.run(compiled, inventory, width, height, depth);
        } finally {
            frame.release();
        }
    }

    private void show(Watcher watcher, Object body, Setting own, long width, long height, long depth) {
        Object watched = watcher.device();
        if (watched != null && !equals(types.launcherOf(watched))) {
            return;
        }
        Frame frame = frameFor(body, own.withSubgroups(watcher.subgroupSize()));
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
            return frame != null || cache.isUnliftable() ? frame : cache.lift(body, setting, types);
        } catch (KernelCompileException refused) {
            cache.markUnliftable();
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            cache.markUnliftable();
            Log.write(Level.DEBUG, "Cannot tell which arrays " + body.getClass().getName() + " uses", e);
        }
        return null;
    }
}
