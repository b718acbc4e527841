package dev.gatun.x86;

import dev.gatun.jit.ir.Position;
import org.jspecify.annotations.Nullable;

/**
 * One line of a kernel's code, in Intel's syntax.
 *
 * @param position the Java that it was made for, if any
 * @param cold whether it is on a path that is expected to run rarely, such as a fault's or a fallback's
 */
public record ListingLine(String text, @Nullable Position position, Kind kind, boolean cold) {
    public enum Kind {
        LABEL,
        PLAIN,
        /** Loads lanes from addresses that are not neighbours. */
        GATHER,
        /** Stores lanes to addresses that are not neighbours, at once or one of them at a time. */
        SCATTER
    }
}
