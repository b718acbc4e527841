/**
 * The devices {@code ze:N}: builds SPIR-V and launches it through the Level Zero loader. It may call the loader and restricted
 * methods, and needs nothing newer than Level Zero 1.2.
 */
@NullMarked
package dev.gatun.runtime.ze;

import org.jspecify.annotations.NullMarked;
