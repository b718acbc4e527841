/** The PTX emitter: a function from IR to text, which the CUDA driver compiles for the GPU at hand. */
@NullMarked
package dev.gatun.jit.ptx;

import org.jspecify.annotations.NullMarked;
