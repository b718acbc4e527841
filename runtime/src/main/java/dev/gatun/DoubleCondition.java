package dev.gatun;

import java.io.Serializable;

/** A test of a {@code double} that a kernel can capture, and inlines. */
@FunctionalInterface
public interface DoubleCondition extends Serializable {
    /**
     * {@return whether the value passes}
     *
     * @param value the value to test
     */
    boolean test(double value);
}
