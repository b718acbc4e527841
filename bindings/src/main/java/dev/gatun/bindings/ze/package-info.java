/**
 * The core of Level Zero 1.4, generated from {@code ze_api.h} by {@code scripts/generate-bindings}. Start at {@link
 * dev.gatun.bindings.ze.Ze}.
 *
 * <p>The tracing callbacks are left out. Constants and layouts need no loader. Before calling a function, ask {@link
 * dev.gatun.bindings.ZeLibrary} whether there is one.
 */
package dev.gatun.bindings.ze;
