package dev.gatun.runtime.lanes;

/**
 * What lanes do with a range of items. Lane 0 is the caller, of which each launch has its own. Any other number is one
 * thread at a time for the whole device, so it can index that lane's private memory.
 */
public interface Work {
    /** Comes before a lane's slices, and again whenever the lane may have served another launch in between. */
    default void prepare(int lane) {}

    /** Asked on the caller's thread before other lanes are called on, so never for a quick range. A no is final. */
    default boolean maySpread() {
        return true;
    }

    /** Runs the items from {@code begin} to before {@code end}. Returns false if no more slices should start. */
    boolean run(int lane, long begin, long end);
}
