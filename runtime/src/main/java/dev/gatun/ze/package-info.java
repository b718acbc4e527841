/**
 * What only a device {@code ze:N} has: its properties, its handles, and kernels that come as SPIR-V. Start at {@link
 * dev.gatun.ze.ZeDevice#of}. Lambdas, arrays and streams need nothing from here.
 */
@NullMarked
package dev.gatun.ze;

import org.jspecify.annotations.NullMarked;
