package dev.gatun.runtime.tuning;

import dev.gatun.compile.ProcessMode;
import java.util.function.Supplier;

/** Says when the tunables that wait to be asked may measure. */
public final class Request {
    private static final ThreadLocal<Boolean> OPEN = ThreadLocal.withInitial(() -> false);

    private Request() {}

    /** Asks for the calls that this thread makes in some work. */
    public static <T> T during(Supplier<T> work) {
        boolean before = OPEN.get();
        OPEN.set(true);
        try {
            return work.get();
        } finally {
            OPEN.set(before);
        }
    }

    static boolean isOpen() {
        return OPEN.get() || ProcessMode.current() != ProcessMode.EXECUTE;
    }
}
