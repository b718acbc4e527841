package dev.gatun;

import java.io.Serializable;

/**
 * A kernel whose items work together in groups.
 *
 * <p>The interface is {@link Serializable} only because that makes the JDK name a lambda's method. Nothing is
 * serialised, and what the kernel captures need not be serialisable.
 *
 * @see Device#launch(Grid, GroupKernel)
 */
@FunctionalInterface
public interface GroupKernel extends Serializable {
    /**
     * Runs one item.
     *
     * @param item the item's position, and its access to its group
     */
    void run(WorkItem item);
}
