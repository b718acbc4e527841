package dev.gatun;

import java.io.Serializable;

/**
 * A kernel over a range of one dimension.
 *
 * <p>The interface is {@link Serializable} only because that makes the JDK name a lambda's method. Nothing is
 * serialised, and what the kernel captures need not be serialisable.
 *
 * @see Device#forEach(long, IndexKernel)
 */
@FunctionalInterface
public interface IndexKernel extends Serializable {
    /**
     * Runs one item.
     *
     * @param i the item's index, from 0 to one less than the number of items
     */
    void run(int i);
}
