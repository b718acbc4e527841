package dev.gatun.tune;

import dev.gatun.DeviceArray;
import dev.gatun.runtime.tuning.Copies;

/**
 * Makes the arrays that a {@link Tunable}'s candidates are measured on. The tuner gives each its original's content before every
 * run, and closes it afterwards.
 *
 * @see Tunable.Builder#scratch
 */
public final class Scratch {
    private final Copies copies;

    Scratch(Copies copies) {
        this.copies = copies;
    }

    /**
     * {@return a copy of an array that candidates write, and must agree on}
     *
     * @param <D> the kind of array
     * @param array the caller's
     * @throws IllegalStateException if the measurement is over
     */
    public <D extends DeviceArray<?>> D output(D array) {
        return copies.of(array, true);
    }

    /**
     * {@return a copy of an array that candidates write as they please}
     *
     * @param <D> the kind of array
     * @param array the caller's
     * @throws IllegalStateException if the measurement is over
     */
    public <D extends DeviceArray<?>> D workspace(D array) {
        return copies.of(array, false);
    }
}
