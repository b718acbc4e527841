package dev.gatun.rtl.run;

/** What the simulator and its code agree on: the start of the state, the names of the entries, and the statuses. */
public final class Control {
    // Bytes.

    public static final int MODE = 0;

    /** Whether another round is needed. */
    public static final int PENDING = 1;

    /** Whether a print or an assertion has set its flag. */
    public static final int EFFECTS = 2;

    public static final int IN_CYCLE = 3;

    /** Whether time goes on. This and the next three are one int, which starts a run. */
    public static final int RUNNING = 4;

    /** Whether the outputs are to be computed and compared at the end of each cycle. */
    public static final int WATCHING = 5;

    /** Whether that is still to be done for the cycle that has just ended. */
    public static final int DUE = 6;

    public static final int MATCHED = 7;

    // Ints.

    public static final int ROUNDS = 8;
    public static final int CLOCK_COUNT = 12;
    public static final int COMPARISON_COUNT = 16;

    // Longs.

    /** The cycles that are left to run. */
    public static final int REMAINING = 24;

    public static final int TIME = 32;

    /** For each clock the longs below. The first clock's falling edge ends a cycle. */
    public static final int CLOCKS = 40;

    public static final int MAX_CLOCKS = 32;
    public static final int CLOCK_WORDS = 6;
    public static final int TIME_LEFT = 0;
    public static final int LOW_TIME = 1;
    public static final int HIGH_TIME = 2;
    public static final int LEVEL = 3;
    public static final int CLOCK_OFFSET = 4;
    public static final int CLOCK_MASK = 5;

    /** For each comparison three longs: the number of a long of the state, a mask, and the bits that are wanted under it. */
    public static final int COMPARISONS = CLOCKS + MAX_CLOCKS * CLOCK_WORDS * Long.BYTES;

    public static final int MAX_COMPARISONS = 128;
    public static final int END = COMPARISONS + MAX_COMPARISONS * 3 * Long.BYTES;

    // Modes. Only in the first is a change of a clock an edge, and in the last no reset begins.

    public static final int NORMAL = 0;
    public static final int STARTING = 1;
    public static final int RESTORING = 2;

    // Entries. Each that returns a status goes on from there when it is called again.

    public static final String SETTLE = "settle";
    /** Runs the blocks whose flags are set. */
    public static final String EDGE = "edge";

    public static final String OBSERVE = "observe";

    /** Goes to the next change of a clock, without settling. */
    public static final String ADVANCE = "advance";

    /** Settles, and runs while {@link #RUNNING} is set. */
    public static final String RUN = "run";

    /** With an input's name after it: the same for that clock alone. After a status, {@link #RUN} has to go on. */
    public static final String RUN_ALONE = "run ";

    // Statuses.

    public static final int HAS_EFFECTS = 1;
    public static final int OSCILLATES = 2;

    private Control() {}

    public static int clock(int index, int word) {
        return CLOCKS + (index * CLOCK_WORDS + word) * Long.BYTES;
    }
}
