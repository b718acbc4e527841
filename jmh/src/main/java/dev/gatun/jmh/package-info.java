/**
 * What {@code scripts/bench} runs: Gatun beside parallel streams and the native baselines of {@code jmh/baselines}.
 * Uses Gatun through its public API alone, and starts compilers and JVMs as subprocesses.
 */
@NullMarked
package dev.gatun.jmh;

import org.jspecify.annotations.NullMarked;
