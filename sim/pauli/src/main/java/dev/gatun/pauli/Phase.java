package dev.gatun.pauli;

/** What a partition spends time on. Later releases may add constants. */
public enum Phase {
    /** Absorbing Cliffords, and encoding the next gates for the kernels. */
    PLAN,
    /** Finding which of the next gates each term anticommutes with. */
    INDEX,
    /** Listing the terms that a gate touches. */
    SELECT,
    /** Copying them for another partition. */
    PACK,
    /** Swapping them with that partition. */
    EXCHANGE,
    /** Applying a gate to them. */
    MERGE,
    /** Applying a truncation to the whole sum. */
    TRUNCATE,
    /** Moving the terms to storage of another size. */
    RESIZE,
    /** Waiting for the device. */
    WAIT,
    /** Waiting for the other partitions. */
    AGREE,
    /** Writing a checkpoint. */
    CHECKPOINT
}
