package dev.gatun.jit.ir;

/** The 8-byte words of the block that a GPU's kernel takes by value. */
public final class GpuBlock {
    /** The address of an int in device memory, which the first item to fault changes from 0. */
    public static final int CLAIM = 0;

    /** The address of the {@link FaultRecord}, which that item fills and the host can read. */
    public static final int RECORD = 1;

    /** The first of three words that say where in the launch's range or grid this dispatch starts. */
    public static final int ORIGIN = 2;

    /**
     * A number that a fault writes after the {@link FaultRecord}, to say which launch it was in. If it is negative, the
     * kernel does nothing when an earlier one has set the claim.
     */
    public static final int TICKET = 5;

    /** The function's slots start here. */
    public static final int FIRST_SLOT = 6;

    private GpuBlock() {}
}
