package dev.gatun.jit.ir;

/** The layout in which a failed check is reported: word 0 is 0 or the check's site plus 1, and its values follow. */
public final class FaultRecord {
    public static final int VALUES = 16;
    public static final int WORDS = 1 + VALUES;

    private FaultRecord() {}
}
