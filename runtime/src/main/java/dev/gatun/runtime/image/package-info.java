/**
 * Reads what nvcc makes (PTX, cubin, fatbin and mangled names) far enough to know that a module is whole, and what its
 * kernels take. It calls no driver.
 */
@NullMarked
package dev.gatun.runtime.image;

import org.jspecify.annotations.NullMarked;
