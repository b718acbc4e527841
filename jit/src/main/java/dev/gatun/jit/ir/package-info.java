/**
 * The intermediate representation: typed SSA over basic blocks with block parameters.
 *
 * <p>A {@link dev.gatun.jit.ir.Function} describes one item of a kernel. {@link dev.gatun.jit.ir.Op} is the table of
 * operations and {@link dev.gatun.jit.ir.Semantics} says what each computes. This package depends on no other.
 */
@NullMarked
package dev.gatun.jit.ir;

import org.jspecify.annotations.NullMarked;
