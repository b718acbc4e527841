/**
 * Spreads a range of items over the calling thread and a device's own threads. It knows nothing of kernels or memory.
 */
@NullMarked
package dev.gatun.runtime.lanes;

import org.jspecify.annotations.NullMarked;
