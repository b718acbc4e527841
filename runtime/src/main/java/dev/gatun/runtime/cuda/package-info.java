/**
 * The devices {@code cuda:N}: loads PTX and launches it through the CUDA driver. It may call restricted methods, and only {@link dev.gatun.runtime.cuda.Driver} and {@link dev.gatun.runtime.cuda.Context} call the driver.
 */
@NullMarked
package dev.gatun.runtime.cuda;

import org.jspecify.annotations.NullMarked;
