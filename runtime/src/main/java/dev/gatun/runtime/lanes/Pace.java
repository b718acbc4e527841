package dev.gatun.runtime.lanes;

/** How fast a kernel's items ran last time. It is only a hint, so threads share it without any order. */
public final class Pace {
    static final float UNKNOWN = 0;

    private float nanosPerItem = UNKNOWN;

    /** For when the next launch is known to differ from the last. */
    public void forget() {
        nanosPerItem = UNKNOWN;
    }

    float nanosPerItem() {
        return nanosPerItem;
    }

    void record(float measured) {
        nanosPerItem = measured;
    }
}
