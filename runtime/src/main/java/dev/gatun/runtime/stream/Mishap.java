package dev.gatun.runtime.stream;

import dev.gatun.runtime.threads.Rethrow;
import java.util.function.Supplier;

/** A fault of queued work, as every stream and event that depends on that work shares it. */
final class Mishap {
    private final Supplier<Throwable> maker;
    private volatile boolean thrown;

    Mishap(Supplier<Throwable> maker) {
        this.maker = maker;
    }

    Throwable exception() {
        return maker.get();
    }

    /** Throws it. The return type lets a caller write {@code throw}. */
    RuntimeException raise() {
        thrown = true;
        throw Rethrow.asItIs(exception());
    }

    /** Closing a stream does not throw it again: try-with-resources cannot suppress an exception by itself. */
    boolean wasThrown() {
        return thrown;
    }
}
