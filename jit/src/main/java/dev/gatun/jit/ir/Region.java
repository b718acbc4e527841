package dev.gatun.jit.ir;

/** The memory that an access goes to. Outside {@link #GLOBAL}, an address is a number of bytes from the region's start. */
public enum Region {
    /** Arrays that the host has, and tables. */
    GLOBAL,
    /** What the items of one group share. */
    SHARED,
    /** What one item has to itself. */
    PRIVATE
}
