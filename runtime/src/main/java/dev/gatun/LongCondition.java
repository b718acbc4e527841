package dev.gatun;

import java.io.Serializable;

/** A test of a {@code long} that a kernel can capture, and inlines. */
@FunctionalInterface
public interface LongCondition extends Serializable {
    /**
     * {@return whether the value passes}
     *
     * @param value the value to test
     */
    boolean test(long value);
}
