package dev.gatun.runtime.launch;

import dev.gatun.KernelCompileException;
import dev.gatun.jit.ir.Space;
import dev.gatun.jit.lift.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The shapes that have been lifted for one class of kernel object and one space, shared by all devices. The class holds
 * its caches, so they go when it is unloaded.
 */
final class KernelCache {
    /** A generic kernel may be given many operators. A search tries each, at some tens of nanoseconds. */
    static final int MAX_SHAPES = 64;

    /** A shape that was just lifted fails to match only if another thread is changing the captured objects. */
    private static final int MAX_LIFTS = 8;

    private static final ClassValue<KernelCache[]> CACHES = new ClassValue<>() {
        @Override
        protected KernelCache[] computeValue(Class<?> type) {
            Space[] spaces = Space.values();
            KernelCache[] caches = new KernelCache[spaces.length];
            for (int i = 0; i < spaces.length; i++) {
                caches[i] = new KernelCache(spaces[i]);
            }
            return caches;
        }
    };

    private final Space space;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile ShapeLink[] links = {};
    private volatile boolean unliftable;

    /** Where the last search ended, and the next begins. Any value is correct. */
    private int hint;

    /** Counts lifts: the clock by which the least recently used shape is found. */
    private int clock;

    private KernelCache(Space space) {
        this.space = space;
    }

    @SuppressWarnings("EnumOrdinal") // An index that never leaves this process.
    static KernelCache of(Object body, Space space) {
        return CACHES.get(body.getClass())[space.ordinal()];
    }

    static KernelCompileException refused(Refusal refusal) {
        return new KernelCompileException(Objects.requireNonNull(refusal.getMessage()));
    }

    /** Returns a frame that has read the body, or null if its shape has not been lifted. */
    @Nullable
    Frame find(Object body) {
        ShapeLink[] known = links;
        int start = hint;
        for (int tried = 0, i = start; tried < known.length; tried++, i++) {
            if (i >= known.length) {
                i = 0;
            }
            Shape shape = known[i].shape();
            Frame frame = shape == null ? null : shape.frameFor(body);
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

    /** Lifts the body's shape, unless another thread just has, and returns a frame that has read the body. */
    Frame lift(Object body, ApiTypes types) {
        lock.lock();
        try {
            Frame frame = find(body);
            for (int lifts = 0; frame == null; lifts++) {
                if (lifts == MAX_LIFTS) {
                    throw new IllegalStateException("The objects that "
                            + body.getClass().getName() + " captures keep changing while it is compiled");
                }
                Shape shape = new Shape(types.lift(body, space));
                frame = shape.frameFor(body);
                if (frame != null) {
                    add(body.getClass(), shape);
                }
            }
            return frame;
        } catch (Refusal refusal) {
            throw refused(refusal);
        } finally {
            lock.unlock();
        }
    }

    /** Whether a device that can do without lifting has seen it fail for this class, and so should not try again. */
    boolean isUnliftable() {
        return unliftable;
    }

    void markUnliftable() {
        unliftable = true;
    }

    private void add(Class<?> bodyClass, Shape shape) {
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
        if (stalest != null && kept.size() == MAX_SHAPES) {
            kept.remove(stalest);
            stalest.evict(bodyClass);
        }
        ShapeLink link = ShapeLink.of(bodyClass, shape);
        link.touch(++clock);
        kept.add(link);
        links = kept.toArray(new ShapeLink[0]);
        hint = kept.size() - 1;
    }
}
