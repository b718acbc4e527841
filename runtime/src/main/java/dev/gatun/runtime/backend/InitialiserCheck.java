package dev.gatun.runtime.backend;

/**
 * Tells whether other threads may run a kernel as plain Java. While the caller is initialising a class, a thread that
 * used that class would wait for the caller, which would be waiting for that thread.
 *
 * <p>Finding out means walking the stack. So launches that reach the same code share one of these, and stop looking once
 * that code has run to its end outside any initialiser. Threads share it without any order.
 */
public final class InitialiserCheck {
    /** For a kernel that no other thread may run for another reason. */
    public static final InitialiserCheck CALLER_ONLY = new InitialiserCheck();

    private boolean settled;

    public boolean allowsOtherThreads() {
        if (equals(CALLER_ONLY)) {
            return false;
        }
        return settled
                || StackWalker.getInstance()
                        .walk(frames ->
                                frames.noneMatch(frame -> frame.getMethodName().equals("<clinit>")));
    }

    /** For when a launch that was allowed other threads has ended. */
    public void settle() {
        if (!settled) {
            settled = true;
        }
    }
}
