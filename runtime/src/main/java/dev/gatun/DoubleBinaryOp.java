package dev.gatun;

import java.io.Serializable;

/**
 * A function of two {@code double} values that a kernel may capture, and that is then compiled into it.
 *
 * <p>The interface is {@link Serializable} only because the JDK hides the code of any other lambda.
 */
@FunctionalInterface
public interface DoubleBinaryOp extends Serializable {
    /**
     * {@return the result}
     *
     * @param left the first operand
     * @param right the second operand
     */
    double apply(double left, double right);
}
