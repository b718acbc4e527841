package dev.gatun.jit.lift;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An object that a reference in a kernel may point to. Its number is the tag by which an item chooses it. */
final class Target {
    enum Kind {
        NULL,
        /** An object that each launch reads anew. */
        CAPTURED,
        /** A string or a class, which only an exception's message can use. */
        LITERAL,
        /** An array that never changes: of Gatun's math functions, or javac's for a switch on an enum. */
        TABLE,
        /** An object that a captured array leads to. Which one it is, is in the {@link Heap}. */
        PACKED,
        /** An object that the item makes. Its fields are in the {@link Heap}. */
        LOCAL
    }

    final Kind kind;
    final int tag;
    /** The place in the launch's table of objects, or among the function's tables. */
    final int place;
    /** The object as it is in the launch that is being compiled, or a local target's layout. */
    private final @Nullable Object sample;

    String name;
    /** The slot of an array's address, which its length follows, or -1 while the code has not used it. */
    int addressSlot = -1;

    boolean written;
    /** Whether it is in a static final field, and so the same object in every launch. */
    boolean fixed;
    /** Whether it is part of a compile-time constant, so that what is read of it selects the code. */
    boolean pinned;
    /** Whether it is a local target that stands for objects of earlier iterations, and so has lost its identity. */
    boolean carried;
    /** Whether it is a copy that the {@link Unifier} made, and whether such a copy has been made of it. */
    boolean unified;

    boolean copied;
    /** How many times, at most, a local object has been put into an array or a new object since it was made. */
    int stores;

    Target(Kind kind, int tag, int place, @Nullable Object sample, String name) {
        this.kind = kind;
        this.tag = tag;
        this.place = place;
        this.sample = sample;
        this.name = name;
    }

    Object sample() {
        return Objects.requireNonNull(sample);
    }

    /** The layout of a local or packed target, and otherwise null. */
    @Nullable
    Layout layout() {
        return kind == Kind.LOCAL || kind == Kind.PACKED ? (Layout) sample : null;
    }

    Class<?> type() {
        Layout layout = layout();
        return layout != null ? layout.type() : sample().getClass();
    }

    /** Targets with equal behaviours answer every call with the same code. */
    Object behaviour() {
        return kind == Kind.LOCAL && !(sample instanceof Layout.Instance) ? sample() : type();
    }
}
