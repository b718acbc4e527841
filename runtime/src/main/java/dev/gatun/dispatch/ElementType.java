package dev.gatun.dispatch;

/** The kind of number that an {@link Operation} works on. Operations of one name are told apart by it. */
public enum ElementType {
    /** 8-bit integers. */
    BYTE,
    /** 16-bit integers. */
    SHORT,
    /** 32-bit integers. */
    INT,
    /** 64-bit integers. */
    LONG,
    /** IEEE binary16. */
    HALF,
    /** The upper 16 bits of a {@code float}. */
    BFLOAT16,
    /** IEEE binary32. */
    FLOAT,
    /** IEEE binary64. */
    DOUBLE
}
