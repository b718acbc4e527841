/**
 * The launch path, written once above the back-end interface: the kernel cache, the lifetimes of arrays and code, turns on Java arrays, and staging. It knows no particular back end and calls no restricted method.
 */
@NullMarked
package dev.gatun.runtime.launch;

import org.jspecify.annotations.NullMarked;
