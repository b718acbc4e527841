package dev.gatun;

import java.io.Serializable;

/**
 * A kernel over a range of two dimensions.
 *
 * <p>The interface is {@link Serializable} only because that makes the JDK name a lambda's method. Nothing is
 * serialised, and what the kernel captures need not be serialisable.
 *
 * @see Device#forEach(long, long, IndexKernel2D)
 */
@FunctionalInterface
public interface IndexKernel2D extends Serializable {
    /**
     * Runs one item.
     *
     * @param x the item's column, from 0 to one less than the width
     * @param y the item's row, from 0 to one less than the height
     */
    void run(int x, int y);
}
