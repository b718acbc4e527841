/**
 * Support for JMH benchmarks of kernels. Start with {@link dev.gatun.jmh.support.DeviceState}. It uses the public API
 * alone.
 */
@NullMarked
package dev.gatun.jmh.support;

import org.jspecify.annotations.NullMarked;
