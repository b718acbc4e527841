/** Turns instructions on real registers into bytes, and lays blocks and constants out as a position-independent image. */
@NullMarked
package dev.gatun.x86.encode;

import org.jspecify.annotations.NullMarked;
