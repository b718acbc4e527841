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
        /** A constant array of Gatun's own math functions. */
        TABLE
    }

    final Kind kind;
    final int tag;
    /** The place in the launch's table of objects, or among the function's tables. */
    final int place;
    /** The object as it is in the launch that is being compiled. */
    private final @Nullable Object sample;

    String name;
    /** The slot of an array's address, which its length follows, or -1 while the code has not used it. */
    int addressSlot = -1;

    boolean written;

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

    Class<?> type() {
        return sample().getClass();
    }
}
