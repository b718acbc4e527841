package dev.gatun.runtime.backend;

/**
 * An ordered queue of copies and launches with its own fault record, used by one thread at a time.
 *
 * <p>An operation may finish at any time up to the return of {@link #await}.
 */
public interface Channel {
    /** The alignment of scratch memory: a multiple of every vector and cache line size. */
    int SCRATCH_ALIGNMENT = 256;

    /** Returns the address of device memory with any content, valid until {@link #release}. At most one call a use. */
    long scratch(long bytes);

    /** Copies a whole Java array of primitives, or a segment, to the device. */
    void upload(Object array, long address);

    /** Fills a whole Java array of primitives, or a segment, from the device, also after a fault. */
    void download(long address, Object array);

    /** Runs code that this channel's device loaded. The launch stays unchanged until {@link #await} returns. */
    void launch(Code code, Launch launch);

    /** Waits for everything queued. Returns false if an item faulted, and then fills the record. */
    boolean await(long[] faultRecord);

    /** Gives the channel back, in whatever state an exception left it. Does not throw. */
    void release();
}
