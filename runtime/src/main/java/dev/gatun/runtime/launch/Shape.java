package dev.gatun.runtime.launch;

import dev.gatun.jit.Kernel;
import dev.gatun.runtime.backend.InitialiserCheck;
import dev.gatun.runtime.store.Store;
import dev.gatun.runtime.threads.Pool;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A kernel lifted for one shape of captured values (their classes, and which are null), with its variants and frames. */
final class Shape {
    /** Arguments that keep proving different checks must not keep the compiler busy. One fully checked may be added. */
    private static final int MAX_VARIANTS = 4;

    private final Kernel kernel;
    private final Pool<Frame> frames = new Pool<>();
    private final InitialiserCheck initialisers = new InitialiserCheck();
    private final ReentrantLock lock = new ReentrantLock();
    private volatile Specialisation[] specialisations = {};

    /** The key of the kernel's plan in a store, if it can have one, and the last store that was seen to have that. */
    private final byte @Nullable [] planKey;

    private volatile Store planned;

    Shape(Kernel kernel, byte @Nullable [] planKey, Store restoredFrom) {
        this.kernel = kernel;
        this.planKey = planKey;
        this.planned = restoredFrom;
    }

    /** Returns whether the store has gained the kernel's plan. */
    boolean storePlan(Store store) {
        if (planKey == null || planned.equals(store)) {
            return false;
        }
        planned = store;
        return Plans.add(store, planKey, kernel);
    }

    Kernel kernel() {
        return kernel;
    }

    InitialiserCheck initialisers() {
        return initialisers;
    }

    /** Returns a frame that has read the body, or null if the body has another shape. */
    @Nullable
    Frame frameFor(Object body) {
        Frame frame = frames.take();
        if (frame == null) {
            frame = new Frame(this);
        }
        if (frame.read(body)) {
            return frame;
        }
        frame.release();
        return null;
    }

    void giveBack(Frame frame) {
        frames.give(frame);
    }

    /** Returns a variant that lacks no check but the proven ones, and as many of those as the limit on variants allows. */
    Specialisation specialisationFor(BitSet proven) {
        Specialisation found = find(proven);
        return found != null ? found : specialise(proven);
    }

    void unload() {
        for (Specialisation specialisation : specialisations) {
            specialisation.unload();
        }
    }

    private @Nullable Specialisation find(BitSet proven) {
        Specialisation[] known = specialisations;
        for (Specialisation candidate : known) {
            if (candidate.assumed().equals(proven)) {
                return candidate;
            }
        }
        if (known.length < MAX_VARIANTS) {
            return null;
        }
        Specialisation best = null;
        for (Specialisation candidate : known) {
            if (candidate.runsWith(proven)
                    && (best == null
                            || candidate.assumed().cardinality()
                                    > best.assumed().cardinality())) {
                best = candidate;
            }
        }
        return best;
    }

    private Specialisation specialise(BitSet proven) {
        lock.lock();
        try {
            Specialisation found = find(proven);
            if (found != null) {
                return found;
            }
            Specialisation[] known = specialisations;
            BitSet assumed = new BitSet();
            if (known.length < MAX_VARIANTS) {
                assumed.or(proven);
            }
            Specialisation made = new Specialisation(this, assumed);
            Specialisation[] more = Arrays.copyOf(known, known.length + 1);
            more[known.length] = made;
            specialisations = more;
            return made;
        } finally {
            lock.unlock();
        }
    }
}
