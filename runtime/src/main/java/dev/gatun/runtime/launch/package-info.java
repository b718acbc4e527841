/**
 * The launch path, written once above the back-end interface: the kernel cache, the lifetimes of arrays and code, turns on Java arrays, and staging. It calls no restricted method, and of the back ends knows only how {@code jvm} ties memory to an arena.
 */
@NullMarked
package dev.gatun.runtime.launch;

import org.jspecify.annotations.NullMarked;
