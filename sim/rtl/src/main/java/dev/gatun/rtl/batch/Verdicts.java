package dev.gatun.rtl.batch;

/** Why an instance has ended. From {@link #FAILED} on, the number says which assertion has. */
public final class Verdicts {
    public static final int RUNNING = 0;
    public static final int COMPLETED = 1;
    public static final int STOPPED = 2;
    public static final int UNSETTLED = 3;
    public static final int FAILED = 4;

    private Verdicts() {}

    static int of(boolean settled, int failed, int stops) {
        return !settled ? UNSETTLED : failed != 0 ? FAILED + failed - 1 : stops != 0 ? STOPPED : COMPLETED;
    }
}
