/**
 * What a back end implements (allocate, copy, load, launch, wait), and the few pieces that several back ends share. It knows no particular back end and calls no restricted method.
 */
@NullMarked
package dev.gatun.runtime.backend;

import org.jspecify.annotations.NullMarked;
