package dev.gatun;

import java.io.Serializable;

/**
 * A function of an {@code int} that a kernel may capture, and that is then compiled into it.
 *
 * <p>The interface is {@link Serializable} only because the JDK hides the code of any other lambda.
 */
@FunctionalInterface
public interface IntOp extends Serializable {
    /**
     * {@return the result}
     *
     * @param value the operand
     */
    int apply(int value);
}
