/**
 * The device {@code jvm}: calls kernels as plain Java on lanes. It needs no native access and works on every system.
 */
@NullMarked
package dev.gatun.runtime.jvm;

import org.jspecify.annotations.NullMarked;
