package dev.gatun.runtime.launch;

import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * How a body's class holds one of its shapes without keeping any class loader alive.
 *
 * <p>A shape refers to every class that was inlined into it. If the body's loader keeps all of those alive anyway, the
 * link is strong. A library's lambda that captures a plug-in's object is different: that shape is held by the plug-in's
 * class, its <em>anchor</em>, and the link is weak. If the loaders are unrelated, so that none outlives the others for
 * certain, the link is soft.
 */
final class ShapeLink {
    private static final ClassValue<Set<Shape>> ANCHORED = new ClassValue<>() {
        @Override
        protected Set<Shape> computeValue(Class<?> type) {
            return ConcurrentHashMap.newKeySet();
        }
    };

    private final @Nullable Shape strong;
    private final @Nullable Reference<Shape> indirect;

    /** The cache's clock at the last launch. A lost update only makes eviction less exact. */
    private int lastUse;

    private ShapeLink(@Nullable Shape strong, @Nullable Reference<Shape> indirect) {
        this.strong = strong;
        this.indirect = indirect;
    }

    static ShapeLink of(Class<?> bodyClass, Shape shape) {
        Class<?> youngest = youngest(bodyClass, shape.kernel().classes());
        if (youngest == null) {
            return new ShapeLink(null, new SoftReference<>(shape));
        }
        if (youngest.equals(bodyClass)) {
            return new ShapeLink(shape, null);
        }
        ANCHORED.get(youngest).add(shape);
        return new ShapeLink(null, new WeakReference<>(shape));
    }

    /** Returns null once the shape has been collected. */
    @Nullable
    Shape shape() {
        return indirect == null ? strong : indirect.get();
    }

    int lastUse() {
        return lastUse;
    }

    void touch(int now) {
        if (lastUse != now) {
            lastUse = now;
        }
    }

    void evict(Class<?> bodyClass) {
        Shape shape = shape();
        if (shape == null) {
            return;
        }
        Class<?> anchor = youngest(bodyClass, shape.kernel().classes());
        if (anchor != null) {
            ANCHORED.get(anchor).remove(shape);
        }
        shape.unload();
    }

    /** Returns a class whose loader keeps all the others alive, the body's if that will do, or null if there is none. */
    private static @Nullable Class<?> youngest(Class<?> bodyClass, Set<Class<?>> classes) {
        Class<?> youngest = bodyClass;
        for (Class<?> type : classes) {
            if (!keepsAlive(youngest.getClassLoader(), type.getClassLoader())) {
                if (!keepsAlive(type.getClassLoader(), youngest.getClassLoader())) {
                    return null;
                }
                youngest = type;
            }
        }
        return youngest;
    }

    private static boolean keepsAlive(@Nullable ClassLoader loader, @Nullable ClassLoader other) {
        // A shape keeps this module's loader alive in any case, and the system's loaders are never unloaded.
        return other == null
                || descendsFrom(loader, other)
                || descendsFrom(ShapeLink.class.getClassLoader(), other)
                || descendsFrom(ClassLoader.getSystemClassLoader(), other);
    }

    private static boolean descendsFrom(@Nullable ClassLoader loader, ClassLoader ancestor) {
        for (ClassLoader step = loader; step != null; step = step.getParent()) {
            if (step.equals(ancestor)) {
                return true;
            }
        }
        return false;
    }
}
