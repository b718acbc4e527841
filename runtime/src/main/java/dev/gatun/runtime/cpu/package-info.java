/**
 * The device {@code cpu}: maps images from the x86 compiler and calls them on lanes. It may call libc and restricted methods.
 */
@NullMarked
package dev.gatun.runtime.cpu;

import org.jspecify.annotations.NullMarked;
