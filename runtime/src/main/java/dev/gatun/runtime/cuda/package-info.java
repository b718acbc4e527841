/**
 * The devices {@code cuda:N}: loads PTX and launches it through the CUDA driver. It may call the driver and restricted methods.
 */
@NullMarked
package dev.gatun.runtime.cuda;

import org.jspecify.annotations.NullMarked;
