/**
 * Lane kernels below their public API: deriving and validating waits, the image's format, and running a schedule on threads. A
 * <em>step</em> is a task's place in a kernel.
 */
@NullMarked
package dev.gatun.runtime.schedule;

import org.jspecify.annotations.NullMarked;
