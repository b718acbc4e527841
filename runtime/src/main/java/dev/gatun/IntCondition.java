package dev.gatun;

import java.io.Serializable;

/** A test of an {@code int} that a kernel can capture, and inlines. */
@FunctionalInterface
public interface IntCondition extends Serializable {
    /**
     * {@return whether the value passes}
     *
     * @param value the value to test
     */
    boolean test(int value);
}
