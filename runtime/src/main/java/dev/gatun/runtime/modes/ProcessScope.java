package dev.gatun.runtime.modes;

import dev.gatun.compile.ProcessMode;
import org.jspecify.annotations.Nullable;

/** The process's open mode, with the tallies that work issued under it counts to. */
public record ProcessScope(ProcessMode mode, Tallies tallies) {
    private static volatile @Nullable ProcessScope open;
    private static int holders;

    public static @Nullable ProcessScope current() {
        return open;
    }

    /** The tallies of a scope, or ones that nobody reads. */
    public static Tallies talliesOf(@Nullable ProcessScope scope) {
        return scope == null ? Tallies.NOWHERE : scope.tallies;
    }

    /** Returns what ends this hold on the scope, to be run once. */
    public static synchronized Runnable open(ProcessMode mode, Tallies tallies) {
        ProcessScope other = open;
        if (other == null) {
            open = new ProcessScope(mode, tallies);
        } else if (other.mode != mode || !other.tallies.equals(tallies)) {
            throw new IllegalStateException("Cannot open the process mode " + mode + " while " + other.mode + " is open"
                    + (other.tallies.equals(tallies) ? "" : " with another collector"));
        }
        holders++;
        return ProcessScope::release;
    }

    private static synchronized void release() {
        if (--holders == 0) {
            open = null;
        }
    }
}
