package dev.gatun.runtime.launch;

import dev.gatun.KernelCompileException;
import dev.gatun.jit.Kernel;
import dev.gatun.jit.Language;
import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.lift.Refusal;
import dev.gatun.runtime.store.Store;
import dev.gatun.runtime.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The shapes that have been lifted for one class of kernel object, in any setting, shared by all devices. The class holds
 * its cache, so that goes when it is unloaded.
 */
final class KernelCache {
    /** A generic kernel may be given many operators. A search tries each, at some tens of nanoseconds. */
    static final int MAX_SHAPES = 64;

    /** A shape that was just lifted fails to match only if another thread is changing the captured objects. */
    private static final int MAX_LIFTS = 8;

    /** Longer than nearly any lift, the first of a process included. */
    private static final long PATIENCE_NANOS = 1_000_000_000L;

    private static final ClassValue<KernelCache> CACHES = new ClassValue<>() {
        @Override
        protected KernelCache computeValue(Class<?> type) {
            return new KernelCache();
        }
    };

    /** Guards nothing: it only spares threads that arrive together from lifting the same shape. */
    private final ReentrantLock lifting = new ReentrantLock();

    private volatile ShapeLink[] links = {};
    private volatile boolean unliftable;
    private volatile @Nullable String name;

    /** Where the last search ended, and the next begins. Any value is correct. */
    private int hint;

    /** Counts lifts: the clock by which the least recently used shape is found. */
    private int clock;

    private KernelCache() {}

    static KernelCache of(Object body) {
        return CACHES.get(body.getClass());
    }

    /** The kernel's name, or its class's if it has not been lifted. */
    static String nameOf(Object body) {
        String known = of(body).name;
        return known != null ? known : body.getClass().getName();
    }

    static KernelCompileException refused(Refusal refusal) {
        return new KernelCompileException(Objects.requireNonNull(refusal.getMessage()));
    }

    /** Returns a frame that has read the body, or null if its shape has not been lifted. */
    @Nullable
    Frame find(Object body, Setting setting) {
        ShapeLink[] known = links;
        int start = hint;
        for (int tried = 0, i = start; tried < known.length; tried++, i++) {
            if (i >= known.length) {
                i = 0;
            }
            Shape shape = known[i].shape();
            Frame frame = shape == null || !shape.kernel().setting().isSame(setting) ? null : shape.frameFor(body);
            if (frame != null) {
                if (i != start) {
                    hint = i;
                }
                known[i].touch(clock);
                return frame;
            }
        }
        return null;
    }

    /** Lifts the body's shape or restores it from the store, unless another thread just has, and returns a frame that has read the body. */
    Frame lift(Object body, Setting setting, Language language, Store store) {
        boolean locked = awaitOtherLifts();
        try {
            Frame frame = find(body, setting);
            for (int lifts = 0; frame == null; lifts++) {
                if (lifts == MAX_LIFTS) {
                    throw new IllegalStateException("The objects that "
                            + body.getClass().getName() + " captures keep changing while it is compiled");
                }
                Trace.Compile event = Trace.compile();
                byte[] key = Plans.key(body, setting, language);
                Kernel restored = key == null ? null : Plans.restore(store, key, body, setting, language);
                Shape shape = restored != null
                        ? new Shape(restored, key, store)
                        : new Shape(Kernel.lift(body, setting, language), key, Store.NONE);
                name = shape.kernel().name();
                if (event != null) {
                    event.finish(null, shape.kernel().name(), restored != null ? "restore" : "lift");
                }
                frame = find(body, setting);
                if (frame == null) {
                    frame = shape.frameFor(body);
                    ShapeLink displaced = frame == null ? null : add(ShapeLink.of(body.getClass(), shape));
                    if (displaced != null) {
                        displaced.evict(body.getClass());
                    }
                }
            }
            return frame;
        } catch (Refusal refusal) {
            throw refused(refusal);
        } finally {
            if (locked) {
                lifting.unlock();
            }
        }
    }

    /** Whether a device that can do without lifting has seen it fail for this class, and so should not try again. */
    boolean isUnliftable() {
        return unliftable;
    }

    void markUnliftable() {
        unliftable = true;
    }

    /**
     * Returns whether it got the lock. A lift initialises the user's classes, and so may be waiting for this very thread:
     * hence the limit. An interrupt stays set.
     */
    private boolean awaitOtherLifts() {
        long start = System.nanoTime();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return lifting.tryLock(PATIENCE_NANOS - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns the link that had to make room, if any. */
    private synchronized @Nullable ShapeLink add(ShapeLink added) {
        List<ShapeLink> kept = new ArrayList<>();
        ShapeLink stalest = null;
        for (ShapeLink link : links) {
            if (link.shape() != null) {
                kept.add(link);
                if (stalest == null || link.lastUse() - stalest.lastUse() < 0) {
                    stalest = link;
                }
            }
        }
        ShapeLink displaced = kept.size() == MAX_SHAPES ? stalest : null;
        kept.remove(displaced);
        added.touch(++clock);
        kept.add(added);
        links = kept.toArray(new ShapeLink[0]);
        hint = kept.size() - 1;
        return displaced;
    }
}
