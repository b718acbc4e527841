package dev.gatun;

import java.io.Serializable;

/**
 * A kernel over a range of three dimensions.
 *
 * <p>The interface is {@link Serializable} only because that makes the JDK name a lambda's method. Nothing is
 * serialised, and what the kernel captures need not be serialisable.
 *
 * @see Device#forEach(long, long, long, IndexKernel3D)
 */
@FunctionalInterface
public interface IndexKernel3D extends Serializable {
    /**
     * Runs one item.
     *
     * @param x the item's column, from 0 to one less than the width
     * @param y the item's row, from 0 to one less than the height
     * @param z the item's layer, from 0 to one less than the depth
     */
    void run(int x, int y, int z);
}
