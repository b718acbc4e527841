/**
 * Analyses of control flow that all passes and targets share: order, dominators, loops, divergence, and the verifier.
 * It depends on the IR alone.
 */
@NullMarked
package dev.gatun.jit.flow;

import org.jspecify.annotations.NullMarked;
