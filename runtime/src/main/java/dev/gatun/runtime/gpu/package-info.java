/**
 * What the back ends with a driver and memory of their own share: channels, queues, the staging of Java arrays, fault records
 * and foreign launches. It reaches a driver only through {@link dev.gatun.runtime.gpu.GpuContext}.
 */
@NullMarked
package dev.gatun.runtime.gpu;

import org.jspecify.annotations.NullMarked;
