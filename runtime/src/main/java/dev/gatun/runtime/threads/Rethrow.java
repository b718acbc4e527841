package dev.gatun.runtime.threads;

/** Throws a kernel's exception as it is, even a checked one, as the JVM does. */
public final class Rethrow {
    private Rethrow() {}

    /** Never returns. The result type lets a caller end in a throw statement. */
    public static RuntimeException asItIs(Throwable thrown) {
        return Rethrow.<RuntimeException>erased(thrown);
    }

    @SuppressWarnings("unchecked") // The cast is erased, which is the point.
    private static <T extends Throwable> RuntimeException erased(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
